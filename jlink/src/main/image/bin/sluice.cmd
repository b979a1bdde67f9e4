@echo off
setlocal DisableDelayedExpansion
if not exist "%~dp0java.exe" (
  echo sluice: this image was built for another system. Build one on Windows with: mvn package 1>&2
  exit /b 1
)
set kind=command
if "%~1"=="mcp" set kind=server
if "%~1"=="serve" set kind=server
if "%~1"=="ssh" set kind=ssh
if "%~1"=="log" set kind=ssh
set "options="
if %kind%==server set options="@%~dp0..\lib\server.options"
if "%~1"=="run" set options="@%~dp0..\lib\batch.options"
"%~dp0java.exe" "-XX:AOTCache=%~dp0..\lib\%kind%.aot" %options% -m dev.sluice.launcher/dev.sluice.launcher.Main %*
exit /b %ERRORLEVEL%
