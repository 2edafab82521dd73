package logtext

import (
	"html"
	"iter"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
)

const blockTags = `(?:</?(?:pre|code|details|summary|blockquote|p|div|br)(?: [^<>]*)?/?>)+`

var (
	invisibles = newReplacer(
		"\u00a0", " ", "\u202f", " ", "\u2007", " ", "\u2002", " ", "\u2003", " ", "\u2009", " ",
		"\u200b", "", "\u2060", "", "\ufeff", "")
	curlyQuotes = newReplacer("“", `"`, "”", `"`)

	// Tags count only at the ends of a line, where they cannot be within a quoted value.
	outerTags = pattern.MustCompile(`^\s*` + blockTags + `|` + blockTags + `\s*$`)
	// styleTags are what colours become in a comment.
	styleTags = pattern.MustCompile(`</?(?:span|b|u|i)(?: [^<>]*)?>`)

	chatLink     = pattern.MustCompile(`<(?:https?://|mailto:)[^\s<>|]*\|([^<>]*)>|<(https?://[^\s<>|]*)>`)
	markdownLink = pattern.MustCompile(`\[([^\s\[\]]+)\]\(https?://[^\s()]*\)`)
	entity       = pattern.MustCompile(`&#?\w{1,10};`)
	quoteMarks   = pattern.MustCompile(`^(?:> ?)+`)
	fence        = pattern.MustCompile("^\\s*(?:```+|~~~+)\\w*\\s*$|```+")
)

// withoutMarkup yields the lines of a text without what a comment or a chat has done to them.
func withoutMarkup(text string) iter.Seq[string] {
	// Where an arrow has come through as it is, an entity is part of a value.
	isEscaped := sync.OnceValue(func() bool { return strings.Contains(text, "=&gt;") || !strings.Contains(text, " => ") })
	isHTML := strings.Contains(text, "<pre")
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			line = strings.TrimSuffix(line, "\n")
			if strings.Contains(line, "<") {
				line = trimTags(line, isHTML)
			}
			if strings.Contains(line, "&") && entity.MatchString(line) && isEscaped() {
				line = entity.ReplaceAllStringFunc(line, html.UnescapeString)
			}
			// An entity may have been a line break.
			for one := range strings.SplitSeq(trimFrame(trimMarkdown(invisibles.replace(line))), "\n") {
				if !yield(one) {
					return
				}
			}
		}
	}
}

func trimTags(line string, isHTML bool) string {
	if isHTML {
		line = styleTags.ReplaceAllString(line, "")
	}
	return chatLink.ReplaceAllString(outerTags.ReplaceAllString(line, ""), "$1$2")
}

// trimFrame takes off the box that some programs draw around the output of another.
func trimFrame(line string) string {
	if inner, isFramed := strings.CutSuffix(line, " │"); isFramed && strings.HasPrefix(inner, "│ ") {
		return strings.TrimRight(strings.TrimPrefix(inner, "│ "), " ")
	}
	return line
}

func trimMarkdown(line string) string {
	if strings.HasPrefix(line, ">") {
		line = line[quoteMarks.End(line):]
	}
	if strings.Contains(line, "```") || strings.HasPrefix(line, "~~~") {
		line = fence.ReplaceAllString(line, "")
	}
	if strings.HasPrefix(line, "`") && strings.HasSuffix(line, "`") {
		line = strings.Trim(line, "`")
	}
	if strings.Contains(line, "](http") {
		line = markdownLink.ReplaceAllString(line, "$1")
	}
	if !strings.Contains(line, `"`) {
		line = curlyQuotes.replace(line)
	}
	return line
}
