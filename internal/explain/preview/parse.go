package preview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
)

const (
	howToGet = "To get a preview, run: pulumi preview --json > preview.json"
	noRun    = "the input has neither the JSON nor the text that Pulumi prints for a preview"
)

var errUnrecognised = errors.New(noRun)

// landmark matches what Pulumi writes at the start of a line, so that anything before it is a log's own prefix.
var landmark = pattern.MustCompile(`(?:Previewing \w+|Updating|Refreshing|Destroying) \(|Resources:\s*$|` +
	`\[urn=urn:pulumi:|\{"sequence":|"(?:steps|changeSummary)": [\[{]|[+~-]{1,2} +(?:[├└│]|[\w-]+:[\w./-]+:\w+ )`)

// Parse reads the runs in any output of Pulumi's, as JSON or as text. A run that failed is no error.
// No error quotes a value of the input.
func Parse(data []byte) (Log, error) {
	in, err := newInput(data)
	if err != nil {
		return nil, err
	}
	return in.parse()
}

// An input is a text, with the ways to clean it. Each takes its pass only once.
type input struct {
	text     string
	rendered func() logtext.Rendered
	cleaned  func() string
}

func newInput(data []byte) (input, error) {
	text, err := jsonscan.Decode(data)
	rendered := sync.OnceValue(func() logtext.Rendered { return logtext.Render(text) })
	return input{text, rendered, sync.OnceValue(func() string { return rendered().Clean() })}, err
}

func (in input) parse() (Log, error) {
	log, err := in.findRuns()
	if err != nil && !errors.Is(err, errTooManyItems) {
		return nil, fmt.Errorf("%w. %s", err, howToGet)
	}
	return log, err
}

// findRuns looks for JSON in a text that is cleaned no more than it must be, because cleaning may change a value.
func (in input) findRuns() (Log, error) {
	if !hasText(in.text) {
		return nil, jsonscan.ErrEmpty
	}
	hasYAMLError := strings.Contains(in.text, colouredYAMLError)
	if found := findJSON(in.text); found.err == nil && found.isAll() || errors.Is(found.err, errTooManyItems) {
		return joinRuns(found, nil, hasYAMLError)
	}
	if strings.Contains(in.text, `"op"`) { // it may have steps as JSON
		if found := findJSON(in.rendered().Unlog()); found.err == nil && found.log != nil {
			return joinRuns(found, []string{logtext.Render(strings.Join(found.rest, "")).Clean()}, hasYAMLError)
		}
	}
	log, err := parseCleaned(in.cleaned(), hasYAMLError)
	// Among the lines of a binary file, some always look like steps.
	if log != nil && log.hasOnlyFragments() && strings.Contains(in.text, "\x00") && !utf8.ValidString(in.text) {
		return nil, errUnrecognised
	}
	return log, err
}

// hasOnlyFragments reports whether all runs are text with neither a heading nor a summary.
func (l Log) hasOnlyFragments() bool {
	return !slices.ContainsFunc(l, func(p *Preview) bool {
		return p.text == nil || p.text.hasHeading || p.text.summary.hasCounts
	})
}

// parseCleaned makes a second try if the lines seem to have a prefix of an unknown kind.
func parseCleaned(text string, hasYAMLError bool) (Log, error) {
	found := findJSON(text)
	log, err := joinRuns(found, found.rest, hasYAMLError)
	if found.err != nil || errors.Is(err, errTooManyItems) || err == nil && !log.lacksNames() {
		return log, err
	}
	trimmed := logtext.TrimLearned(text, landmark)
	if trimmed == text {
		return log, err
	}
	found = findJSON(trimmed)
	better, _ := joinRuns(found, found.rest, hasYAMLError)
	if better != nil && (log == nil || !better.lacksNames() && better.destroyed() >= log.destroyed()) {
		return better, nil
	}
	return log, err
}

// destroyed counts the replacements and deletions. A header that is taken for a prefix would lose one.
func (l Log) destroyed() int {
	count := 0
	for _, p := range l {
		count += len(slices.DeleteFunc(slices.Clone(p.Steps), func(s *Step) bool { return !s.Destructive() }))
	}
	return count
}

// lacksNames reports whether a diff has none of its URNs. Only headers are read behind a prefix.
func (l Log) lacksNames() bool {
	return slices.ContainsFunc(l, func(p *Preview) bool {
		return p.text != nil && p.text.hasBlocks && !p.text.showsURNs()
	})
}

// joinRuns returns the runs that were found as JSON, and those in the text around them.
func joinRuns(found *jsonFinder, around []string, hasYAMLError bool) (Log, error) {
	if found.err != nil {
		return nil, found.err
	}
	log := found.log
	runs, loose, err := readText(around...)
	if err != nil {
		return nil, err
	}
	if log == nil && len(runs) == 1 && runs[0].isRefusalAlone() {
		return nil, errUnrecognised
	}
	for _, run := range runs {
		run.messages.hasYAMLError = hasYAMLError
		// Beside JSON, a heading or an error alone is a part of the same run.
		if found.log == nil || len(run.sightings) > 0 || run.summary.Replaced+run.summary.Deleted > 0 {
			log = append(log, run.preview(indexState(nil)))
		} else {
			loose = append(loose, run.messages.looseMessages()...)
		}
	}
	if log == nil {
		return nil, cmp.Or(found.other, errUnrecognised)
	}
	log[0].Loose = append(loose, log[0].Loose...)
	return log, nil
}
