package preview

import (
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var (
	opCount = pattern.MustCompile(
		`^(\d{1,9}) (?:to (create|update|delete|replace|import|refresh|[a-z]+-[a-z-]+)|` +
			`(creat|updat|delet|replac|import|refresh|discard)ed|(errored|awaiting))$`)
	mention    = pattern.MustCompile(`(?:\+-|\s- )(\d{1,9}) to (replace|delete)\b`)
	totalCount = pattern.MustCompile(`^(?:\d+ changes?\.?|(?:\d+ changes?\. )?(\d{1,9}) unchanged)$`)
)

// A textSummary is the part that begins with "Resources:".
type textSummary struct {
	Summary
	hasTitle  bool
	hasCounts bool
	hasEnd    bool // it has a line that Pulumi writes after the count of each op
	hasErrors bool
}

// readSummary reports whether a line is a part of a summary.
func (t *textReader) readSummary(l line) bool {
	rest, isTitle := strings.CutPrefix(l.text, "Resources:")
	if !isTitle {
		return t.run.summary.read(l)
	}
	if t.run.summary.hasCounts {
		t.beginRun()
	}
	t.run.summary.hasTitle = true
	return rest == "" || t.run.summary.read(splitLine(rest))
}

func (s *textSummary) read(l line) bool {
	if s.hasTitle && strings.HasPrefix(l.text, "Duration: ") {
		s.hasCounts, s.hasEnd = true, true
		return true
	}
	if l.text == "" || l.text[0] < '0' || l.text[0] > '9' {
		return false
	}
	if match := totalCount.FindStringSubmatch(l.text); match != nil && (s.hasTitle || s.hasCounts) && !s.hasEnd {
		count, _ := strconv.Atoi(match[1])
		s.Total += count
		s.hasCounts, s.hasEnd = true, true
		return true
	}
	match := opCount.FindStringSubmatch(l.text)
	if match == nil || !s.hasTitle && l.marks == "" {
		return false
	}
	count, _ := strconv.Atoi(match[1])
	s.hasCounts = true
	s.count(match[2]+match[3]+match[4], count)
	return true
}

// readMention takes a count of replacements or deletions from within another line: prose, or a run that is not read.
func (s *textSummary) readMention(text string) {
	if !strings.Contains(text, " to ") {
		return
	}
	for _, match := range mention.FindAllStringSubmatch(text, 2) {
		count, _ := strconv.Atoi(match[1])
		s.count(match[2], count)
	}
}

func (s *textSummary) count(op string, count int) {
	switch op {
	case "errored", "awaiting":
		s.hasErrors, s.hasEnd = true, true
		return
	case "replace", "replac":
		s.Replaced = max(s.Replaced, count)
	case "create", "creat", "update", "updat":
		s.Changed += count
	case "delete", "delet":
		s.Deleted = max(s.Deleted, count)
	}
	s.Total += count
}

// finalSummary returns the run's summary, unless that could pass for harmless only because a part of it is missing.
// One that ends with the count of an op is whole if the run shows all that it counts.
func (r *textRun) finalSummary() *Summary {
	s := r.summary
	isWhole := s.hasTitle && (s.hasEnd || s.hasCounts && r.count(func(Action) bool { return true }) >= s.Total)
	if s.Replaced+s.Deleted == 0 && (!isWhole || r.rows.isRedrawing()) {
		return nil
	}
	return &s.Summary
}

// count returns how many resources the run shows with an action that passes a test.
func (r *textRun) count(test func(Action) bool) int {
	type resource struct {
		label
		urn snapshot.URN
	}
	found := map[resource]bool{}
	for _, s := range r.sightings {
		if action := actions[s.op]; action != "" && test(action) {
			found[resource{s.label(), s.urn}] = true
		}
	}
	return len(found)
}
