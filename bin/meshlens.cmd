@echo off
rem The command line in VS Code's terminal: see extension/terminal-path.ts.
setlocal
set ELECTRON_RUN_AS_NODE=1
if not defined MESHLENS_NODE set MESHLENS_NODE=node
"%MESHLENS_NODE%" "%~dp0..\dist\cli.js" %*
exit /b %errorlevel%
