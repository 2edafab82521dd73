package report

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var (
	//go:embed page/*.html
	pageTemplateFiles embed.FS
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// pageTemplates are parsed on first use, so that no other format pays for them.
var pageTemplates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"count": words.Count}
	return template.Must(template.New("").Funcs(functions).ParseFS(pageTemplateFiles, "page/*.html"))
})

// PageOptions say how an HTML page is written.
type PageOptions struct {
	Version string
	// Verbose lifts the limits on how much of a long list is shown.
	Verbose bool
}

// mostOnPage is what a page shows of one list, unless it is verbose.
const mostOnPage = 200

func (o PageOptions) limit(n, most int) int {
	if o.Verbose {
		return n
	}
	return min(n, most)
}

// A pageFrame is what every page has around its content.
type pageFrame struct {
	Command           string
	Headline, Version pageText
	Policy            string
	Style             template.CSS
	Script            template.JS
}

func (o PageOptions) frame(command, headline string) pageFrame {
	// A browser hashes the text after it has changed the line ends, which a checkout on Windows may have as CRLF.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	return pageFrame{
		Command: command, Headline: pageText(headline), Version: pageText(o.Version),
		Style: template.CSS(style), Script: template.JS(script),
		Policy: "default-src 'none'; base-uri 'none'; form-action 'none'; " +
			"style-src " + policyHash(style) + "; script-src " + policyHash(script),
	}
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func writePage[Page scanPage | explainPage](to io.Writer, file string, page Page) error {
	out := bufio.NewWriterSize(to, 64<<10)
	if err := pageTemplates().ExecuteTemplate(out, file, page); err != nil {
		return err
	}
	return out.Flush()
}

// A pageText may hold users' text. A template prints it through String, and then escapes the markup.
// No template may start a line with one: a CI runner reads a line that starts with :: as a command.
type pageText string

func (t pageText) String() string { return words.Plain(suggest.Respell(string(t))) }

func pageTexts(texts []string) []pageText {
	list := make([]pageText, len(texts))
	for i, text := range texts {
		list[i] = pageText(text)
	}
	return list
}

// A pageSpan is a piece of prose.
type pageSpan struct {
	Text   string
	IsCode bool
}

var bareFlag = regexp.MustCompile(`(^|[ (])(--[a-z][a-z-]*)`)

// Spans splits prose at its backticks, if those come in pairs. A flag outside them is code too.
func (t pageText) Spans() []pageSpan {
	text := t.String()
	if strings.Count(text, "`")%2 == 1 {
		return []pageSpan{{Text: text}}
	}
	var spans []pageSpan
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			spans = append(spans, pageSpan{part, true})
			continue
		}
		for j, piece := range strings.Split(bareFlag.ReplaceAllString(part, "$1`$2`"), "`") {
			spans = append(spans, pageSpan{piece, j%2 == 1})
		}
	}
	return spans
}

// A pageList is the first lines of a list, and the number of the others.
type pageList struct {
	Lines []pageText
	More  int
}

func (o PageOptions) list(lines []string) pageList {
	shown := o.limit(len(lines), mostOnPage)
	return pageList{pageTexts(lines[:shown]), len(lines) - shown}
}

// A pageOption is one way out, of several between which a person chooses.
type pageOption struct {
	Purpose  pageText
	Commands []pageText
}

// A tone is the class that gives something its colour. Its words always say as much.
type tone string

const (
	toneBad     tone = "bad"
	toneWarning tone = "warn"
	toneInfo    tone = "info"
	toneGood    tone = "good"
	toneQuiet   tone = "quiet"
)

var severityTones = map[doctor.Severity]tone{doctor.Error: toneBad, doctor.Warning: toneWarning, doctor.Note: toneInfo}
