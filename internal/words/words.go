// Package words has the small pieces of English and of shell syntax that messages share.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Count returns a number with its noun: "1 resource", "2 resources", "2 entries".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Some joins the first few items and counts the rest.
func Some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// unsafeRune reports whether a character could move a terminal's cursor, break a line or reorder one.
func unsafeRune(c rune) bool {
	return c < ' ' || c >= 0x7f && (c == utf8.RuneError || !unicode.IsGraphic(c))
}

// Plain returns users' text with anything that a terminal would act on written as an escape.
func Plain(text string) string {
	if !strings.ContainsFunc(text, unsafeRune) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if unsafeRune(c) {
			quoted := strconv.QuoteRuneToASCII(c)
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// Command returns a command line that a shell reads back as exactly these arguments.
func Command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = shellWord(arg)
	}
	return strings.Join(quoted, " ")
}

func shellWord(arg string) string {
	special := func(c rune) bool {
		return c >= utf8.RuneSelf || !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-./:@+", c)
	}
	switch {
	case arg != "" && !strings.ContainsFunc(arg, special):
		return arg
	case !strings.ContainsFunc(arg, unsafeRune):
		return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	// Control characters cannot be shown as they are; $'...' is read by bash, zsh and POSIX 2024 shells.
	var out strings.Builder
	for _, b := range []byte(arg) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return "$'" + out.String() + "'"
}

// FileArgument returns a path in a form that no command takes for a flag.
func FileArgument(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
