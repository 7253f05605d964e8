from nextcall_server.cli import main

main()
