package preview

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext"
)

const howToGet = "To get a preview, run: pulumi preview --json > preview.json"

var errUnrecognised = errors.New("the input has neither the JSON nor the text that Pulumi prints for a preview")

// landmark matches what Pulumi writes at the start of a line, so that anything before it is a log's own prefix.
var landmark = regexp.MustCompile(`(?:Previewing \w+|Updating|Refreshing|Destroying) \(|Resources:\s*$|` +
	`\[urn=urn:pulumi:|\{"sequence":|"(?:steps|changeSummary)": [\[{]|[+~-]{1,2} +(?:[├└│]|[\w-]+:[\w./-]+:\w+ )`)

// Parse reads the runs in any output of Pulumi's, as JSON or as text. A run that failed is no error.
// No error quotes a value of the input.
func Parse(data []byte) (Log, error) {
	text, err := jsonscan.Decode(data)
	if err != nil {
		return nil, err
	}
	log, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%w. %s", err, howToGet)
	}
	return log, nil
}

// parse cleans the text no more than it must, because cleaning may change a value.
func parse(text string) (Log, error) {
	if strings.TrimSpace(text) == "" {
		return nil, jsonscan.ErrEmpty
	}
	if found := findJSON(text); found.err == nil && found.log != nil && found.isAll() {
		return found.log, nil
	}
	log, err := readLog(logtext.Unlog(text))
	if log != nil {
		return log, nil
	}
	cleaned := logtext.Clean(text)
	for _, other := range []string{cleaned, logtext.TrimLearned(cleaned, landmark)} {
		if log, _ := readLog(other); log != nil {
			return log, nil
		}
	}
	return nil, err
}

// readLog reads the JSON in a text, and the text around it.
func readLog(text string) (Log, error) {
	found := findJSON(text)
	if found.err != nil {
		return nil, found.err
	}
	log := found.log
	for _, run := range readText(logtext.Clean(found.rest.String())) {
		// Beside JSON, a heading or an error alone is a part of the same run.
		if found.log == nil || len(run.sightings) > 0 {
			log = append(log, run.preview(nil))
		}
	}
	switch {
	case log != nil:
		return log, nil
	case found.other != nil:
		return nil, found.other
	}
	return nil, errUnrecognised
}
