from unsrl_cli.cli.main import run_executable

run_executable()
