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

// A markup is what a whole text shows of the way in which it was pasted.
type markup struct {
	isEscaped func() bool
	isHTML    bool
}

func markupOf(text string) markup {
	// Where an arrow has come through as it is, an entity is part of a value.
	isEscaped := func() bool { return strings.Contains(text, "=&gt;") || !strings.Contains(text, " => ") }
	return markup{sync.OnceValue(isEscaped), strings.Contains(text, "<pre")}
}

// lines yields the lines of a part of the text, without what a comment or a chat has done to them.
func (m markup) lines(part string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(part) {
			line = m.trim(strings.TrimSuffix(line, "\n"))
			for more := true; more; { // an entity may have been a line break
				var one string
				if one, line, more = strings.Cut(line, "\n"); !yield(one) {
					return
				}
			}
		}
	}
}

func (m markup) trim(line string) string {
	if strings.Contains(line, "<") {
		line = trimTags(line, m.isHTML)
	}
	if strings.Contains(line, "&") && entity.MatchString(line) && m.isEscaped() {
		line = entity.ReplaceAllStringFunc(line, html.UnescapeString)
	}
	return trimFrame(trimMarkdown(invisibles.replace(line)))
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
