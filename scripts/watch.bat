@echo off
rem Opens race control. Double-click this file, or drag a log or a folder onto it.
rem There are no bracketed blocks here, since a bracket in a path would end one.
setlocal DisableDelayedExpansion
title Adjudicator
if not exist "%~dp0run.py" goto alone
rem Explorer quotes a dragged path only if it has a space, so any other may arrive cut short.
set "dragged=%~1?"
if "%dragged:~1,2%"==":\" if not exist "%~1" goto cut

rem Each Python is tried, not looked for: the Store's stub is there, but runs nothing.
set "check=import sys; sys.exit(0 if sys.version_info >= (3, 11) else 11)"
set "problem=Python is not installed on this computer."

set "python=py.exe -3"
%python% -c "%check%" <nul >nul 2>nul
if "%errorlevel%"=="0" goto watch
if "%errorlevel%"=="11" set "problem=The Python on this computer is too old."

set "python=python.exe"
%python% -c "%check%" <nul >nul 2>nul
if "%errorlevel%"=="0" goto watch
if "%errorlevel%"=="11" set "problem=The Python on this computer is too old."

echo %problem% Adjudicator needs Python 3.11 or newer.
echo Get it from https://www.python.org/downloads/ and install it. It is free.
echo Then double-click this file again.
goto failed

:alone
echo This file only works in Adjudicator's scripts folder.
echo If that is inside a ZIP file, right-click the ZIP file and choose Extract All.
echo To start it from the desktop, make a shortcut to it, and not a copy.
goto failed

:cut
echo Nothing is at "%~1".
echo Windows can cut a dragged path short at an ampersand, a comma or a semicolon.
echo Rename the file or folder that has one, and drag it again.
goto failed

:watch
%python% "%~dp0run.py" app %*
if "%errorlevel%"=="0" exit /b 0

:failed
echo.
pause
exit /b 1
