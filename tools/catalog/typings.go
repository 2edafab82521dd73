package main

import (
	"regexp"
	"strings"
)

// argument is one member of an Args interface.
type argument struct {
	optional bool
	isString bool
	doc      string
}

type arguments map[string]argument

// defaultable reports whether a provider could fill the input with a name. An input that a
// provider fills is always optional in its SDK, even if the cloud requires it.
func (a arguments) defaultable(input string) bool { return a[input].optional && a[input].isString }

// typings is the useful part of one .d.ts file.
type typings struct {
	class, classDoc string
	interfaces      map[string]arguments // only those named …Args
}

var (
	tokenPattern     = regexp.MustCompile(`^['"]([^'":]+:[^'":]+:[^'":]+)['"]`)
	classPattern     = regexp.MustCompile(`^export declare class (\w+) extends pulumi\.CustomResource\b`)
	interfacePattern = regexp.MustCompile(`^export interface (\w+Args) \{`)
	memberPattern    = regexp.MustCompile(`^ {4}(?:readonly )?(\w+)(\??): (.*)`)
	stringPattern    = regexp.MustCompile(`^(string|pulumi\.Input<string( \| undefined)?>)( \| undefined)?;$`)
)

// customResourceToken returns the type token that a .js file defines, or "" for a component or anything else.
func customResourceToken(js string) string {
	_, rest, _ := strings.Cut(js, " extends pulumi.CustomResource {")
	_, rest, _ = strings.Cut(rest, "__pulumiType = ")
	if m := tokenPattern.FindStringSubmatch(rest); m != nil {
		return strings.Clone(m[1])
	}
	return ""
}

// parseTypings reads by lines, which is enough because the compiler lays out every file the same way.
// It copies what it keeps, so that the files themselves do not stay in memory.
func parseTypings(text string) typings {
	t := typings{interfaces: map[string]arguments{}}
	var current arguments
	var comment []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "/*") || strings.HasPrefix(trimmed, "*") {
			comment = append(comment, strings.Trim(trimmed, "/* "))
			continue
		}
		switch {
		case line == "}":
			current = nil
		case current != nil:
			if m := memberPattern.FindStringSubmatch(line); m != nil {
				current[strings.Clone(m[1])] = argument{
					optional: m[2] == "?",
					isString: stringPattern.MatchString(m[3]),
					doc:      strings.Join(comment, " "),
				}
			}
		case strings.HasPrefix(line, "export "):
			if m := classPattern.FindStringSubmatch(line); m != nil {
				t.class, t.classDoc = strings.Clone(m[1]), strings.Join(comment, " ")
			} else if m := interfacePattern.FindStringSubmatch(line); m != nil {
				current = arguments{}
				t.interfaces[strings.Clone(m[1])] = current
			}
		}
		comment = comment[:0]
	}
	return t
}
