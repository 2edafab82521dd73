package suggest

import (
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// quote returns a word that a shell reads back as exactly this argument.
func quote(arg string) string {
	switch {
	case arg != "" && arg[0] != '=' && !strings.ContainsFunc(arg, needsQuotes): // zsh expands a leading =
		return arg
	case words.Plain(arg) == arg:
		return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	// The argument cannot be shown as it is. $'...' is read by bash, zsh and POSIX 2024 shells.
	var out strings.Builder
	for _, b := range []byte(arg) {
		if b < ' ' || b > '~' || strings.IndexByte(`'\#`, b) >= 0 {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return "$'" + out.String() + "'"
}

func needsQuotes(c rune) bool {
	switch c {
	case '_', '-', '.', '/', ':', '@', '+', '=':
		return false
	}
	isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
	return !isAlphanumeric
}

// fileArgument returns a path in a form that no command takes for a flag.
func fileArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
