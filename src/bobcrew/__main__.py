from bobcrew.cli.main import main

main()
