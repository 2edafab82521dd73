package logtext

import (
	"html"
	"regexp"
	"strings"
)

const blockTags = `(?:</?(?:pre|code|details|summary|blockquote|p|div|br)(?: [^<>]*)?/?>)+`

var (
	invisibles = strings.NewReplacer(
		"\u00a0", " ", "\u202f", " ", "\u2007", " ", "\u2002", " ", "\u2003", " ", "\u2009", " ",
		"\u200b", "", "\u2060", "", "\ufeff", "")
	curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`)

	// Tags count only at the ends of a line, where they cannot be within a quoted value.
	outerTags = regexp.MustCompile(`^\s*` + blockTags + `|` + blockTags + `\s*$`)
	// styleTags are what colours become in a comment.
	styleTags = regexp.MustCompile(`</?(?:span|b|u|i)(?: [^<>]*)?>`)

	chatLink     = regexp.MustCompile(`<(?:https?://|mailto:)[^\s<>|]*\|([^<>]*)>|<(https?://[^\s<>|]*)>`)
	markdownLink = regexp.MustCompile(`\[([^\s\[\]]+)\]\(https?://[^\s()]*\)`)
	entity       = regexp.MustCompile(`&#?\w{1,10};`)
	quoteMarks   = regexp.MustCompile(`^(?:> ?)+`)
	fence        = regexp.MustCompile("^\\s*(?:```+|~~~+)\\w*\\s*$|```+")
)

// trimMarkup undoes what a comment or a chat does to text.
func trimMarkup(text string) string {
	// Where an arrow has come through as it is, an entity is part of a value.
	isEscaped := strings.Contains(text, "=&gt;") || !strings.Contains(text, " => ")
	isHTML := strings.Contains(text, "<pre")
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if strings.Contains(line, "<") {
			line = trimTags(line, isHTML)
		}
		if isEscaped && strings.Contains(line, "&") {
			line = entity.ReplaceAllStringFunc(line, html.UnescapeString)
		}
		out.WriteString(trimFrame(trimMarkdown(invisibles.Replace(line))))
		out.WriteByte('\n')
	}
	return out.String()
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
		line = quoteMarks.ReplaceAllString(line, "")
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
		line = curlyQuotes.Replace(line)
	}
	return line
}
