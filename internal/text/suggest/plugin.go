package suggest

import (
	"os"
	"path/filepath"
	"strings"
)

// AsPlugin is set if this program was installed by `pulumi plugin install`. It is then not on the PATH.
var AsPlugin = strings.HasPrefix(filepath.Base(os.Args[0]), "pulumi-tool-")

// Program returns what starts this program in the user's shell.
func Program() string {
	if AsPlugin {
		return "pulumi plugin run " + doctorProgram + " --"
	}
	return doctorProgram
}

// Respell gives each command of this program that a text has between backticks the start that works in the shell.
func Respell(text string) string {
	if !AsPlugin {
		return text
	}
	return strings.ReplaceAll(text, "`"+doctorProgram+" ", "`"+Program()+" ")
}
