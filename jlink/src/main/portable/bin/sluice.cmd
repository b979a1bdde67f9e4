@echo off
setlocal DisableDelayedExpansion
for %%F in ("%~dp0..") do set "folder=%%~fF"

set "jdk="
call :try "%SLUICE_JAVA_HOME%"
call :try "%JAVA_HOME%"
if not defined jdk for /f "tokens=2,*" %%A in ('java -XshowSettings:properties -version 2^>^&1 ^<nul ^| findstr /c:"java.home ="') do call :try "%%B"
if not defined jdk (
  echo sluice: this archive needs a JDK 25, and found none. Install one, or set SLUICE_JAVA_HOME to its folder. 1>&2
  exit /b 1
)
set "SLUICE_JAVA_HOME=%jdk%"

rem A start-up cache fits one build in one folder on one JDK.
for /f "usebackq" %%B in ("%folder%\lib\build") do set "build=%%B"
set "place=%folder::=%"
set "caches=%USERPROFILE%\.cache\sluice\%version%-%build%-%place:\=_%"
set kind=command
if "%~1"=="mcp" set kind=server
if "%~1"=="serve" set kind=server
if "%~1"=="ssh" set kind=ssh
if "%~1"=="log" set kind=ssh
set "options="
if %kind%==server set options="@%folder%\lib\server.options"
if "%~1"=="run" set options="@%folder%\lib\batch.options"
set "cache="
if exist "%caches%\%kind%.aot" set cache="-XX:AOTCache=%caches%\%kind%.aot"
"%jdk%\bin\java.exe" "@%folder%\lib\portable.options" %options% %cache% "-Dsluice.folder=%folder%" "-Dsluice.caches=%caches%" "-Djava.library.path=%folder%\lib\native\x86_64" -p "%folder%\lib\modules" -m dev.sluice.launcher/dev.sluice.launcher.Main %*
exit /b %ERRORLEVEL%

rem Takes the folder as the JDK if none is chosen yet and its version is 25.
:try
if defined jdk exit /b
if not exist "%~1\bin\java.exe" exit /b
set "version=none"
for /f "usebackq tokens=1,2 delims==" %%A in ("%~1\release") do if "%%A"=="JAVA_VERSION" set "version=%%~B"
if "%version:~0,2%"=="25" set "jdk=%~1"
exit /b
