from sheliak.cli import main

main()
