package preview

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Text is read one line at a time, by what the line says and not by where it stands, so that a fragment with prose in
// it reads like a whole log. A line is a heading, a part of a block of the diff (text_blocks.go), a row of the progress
// or the table (text_rows.go), a part of the summary (text_summary.go), or else a message (text_messages.go).

// A line is a line of text, taken apart.
type line struct {
	whole  string // without the white space around it
	marks  string // the signs before the text, such as "+-", wherever they stand in the margin
	text   string
	column int // of text
}

// markSigns also has "!", which comments put for "~", and the dashes and bullets that editors make of "-".
const markSigns = "+-~<>=!–—•"

var usualMarks = strings.NewReplacer(" ", "", "\t", "", "!", "~", "–", "-", "•", "-", "—", "--")

func splitLine(raw string) line {
	raw = strings.TrimRight(raw, " \t\r\n")
	l := line{whole: strings.TrimLeft(raw, " \t"), text: strings.TrimLeft(raw, markSigns+" \t")}
	margin := raw[:len(raw)-len(l.text)]
	l.column = utf8.RuneCountInString(margin) + 3*strings.Count(margin, "\t")
	if len(l.text) < len(l.whole) {
		l.marks = usualMarks.Replace(margin)
	}
	return l
}

// A sighting is one place where a text shows a step: a block of the diff, or a row.
type sighting struct {
	op        string       // as the engine names it
	urn       snapshot.URN // "" if it is not shown
	typ, name string       // a row's type is shortened
	retained  bool
	block     *block // nil for a row
	row       *row   // nil for a block
}

// A textRun is what a text shows of one run.
type textRun struct {
	hasHeading bool
	isReal     bool // the heading is not that of a preview
	command    Command
	stack      string
	roots      []string
	sightings  []*sighting
	hasBlocks  bool
	rows       rowReader
	summary    textSummary
	messages   messageReader
}

func (r *textRun) hasBegun() bool { return r.hasHeading || len(r.sightings) > 0 || r.summary.hasCounts }

func (r *textRun) isUnderway() bool { return r.hasBegun() && !r.summary.hasCounts }

// showsRoot records the name of the run's root.
func (r *textRun) showsRoot(name string) {
	const most = 4
	if len(r.roots) < most && !slices.Contains(r.roots, name) {
		r.roots = append(r.roots, name)
	}
}

// finish ends the last passages, and drops the lines that only looked like steps. A component's type can be any word,
// so such a row is believed only if the summary counts it.
func (r *textRun) finish() {
	isCounted := r.summary.hasCounts && r.count(Action.Destructive) == r.summary.Replaced+r.summary.Deleted
	r.sightings = slices.DeleteFunc(r.sightings, func(s *sighting) bool {
		if s.block != nil {
			return s.urn == "" && s.block.id == "" && !typeToken.MatchString(s.typ)
		}
		return s.row.mayBeProse && !isCounted
	})
	for _, s := range r.sightings {
		if s.block != nil {
			s.block.body.endPassage()
		}
	}
	if r.command == UnknownCommand && r.looksLikeRefresh() {
		r.command = RefreshCommand
	}
}

// A textReader divides a text into runs.
type textReader struct {
	runs []*textRun
	run  *textRun
	open *block // the block that more lines may belong to
	// echoedAfter is the last run after whose summary the log shows another command of Pulumi's.
	echoedAfter *textRun
	// earlierItems counts those of the runs before this one.
	earlierItems int
}

// readText returns the runs of a text, and the messages that stand outside them.
// The text may come in pieces of whole lines.
func readText(pieces ...string) (runs []*textRun, loose []Message, err error) {
	t := &textReader{}
	t.beginRun()
	for _, piece := range pieces {
		for raw := range strings.Lines(piece) {
			for one := range unflatten(raw) {
				t.readLine(splitLine(one))
			}
			if t.earlierItems+t.run.items() > mostItems {
				return nil, nil, errTooManyItems
			}
		}
	}
	for _, run := range t.runs {
		run.finish()
		if run.hasBegun() || run.messages.closed {
			runs = append(runs, run)
		} else {
			loose = append(loose, run.messages.looseMessages()...)
		}
	}
	return runs, loose, nil
}

func (t *textReader) beginRun() {
	if t.run != nil {
		t.earlierItems += t.run.items()
	}
	t.run, t.open = &textRun{}, nil
	t.runs = append(t.runs, t.run)
}

func (t *textReader) readLine(l line) {
	switch {
	case l.whole == "":
		t.run.messages.readBlank()
	case t.run.messages.readTitle(l, t.run.isUnderway()):
		t.open = nil
	case t.readHeader(l), t.open != nil && !t.open.isEndedBy(l) && t.readInBlock(l), t.readHeading(l):
		t.run.messages.interrupt()
	case t.readSummary(l):
		t.open, t.run.messages.afterSummary = nil, true
		t.run.messages.interrupt()
	case isSection(l), t.readTableHeader(l):
		t.open = nil
		t.run.messages.interrupt()
	case !t.run.messages.isContinuedBy(l) && t.readRow(l):
		t.run.messages.interrupt()
	default:
		t.readLaterCommand(l)
		t.run.summary.readMention(l.whole)
		t.run.messages.read(l, t.run.isUnderway())
	}
}

var echoedCommand = pattern.MustCompile(`(?:^|[\s\]/])pulumi (?:preview|up|refresh|destroy)(?:\s|$)`)

// readLaterCommand begins a run for a command that fails before it prints its heading.
func (t *textReader) readLaterCommand(l line) {
	switch {
	case !t.run.summary.hasCounts:
	case strings.HasPrefix(l.whole, errorPrefix) && t.echoedAfter == t.run && !afterthought.MatchString(l.whole):
		t.beginRun()
		t.run.hasHeading = true
	case t.run.messages.open == nil && strings.Contains(l.whole, "pulumi ") && echoedCommand.MatchString(l.whole):
		t.echoedAfter = t.run
	}
}

var heading = pattern.MustCompile(
	`^(?:Previewing (update|refresh|destroy)|(Updating|Refreshing|Destroying)) \(([\w.-]+(?:/[\w.-]+){0,2})\):?$`)

var commands = map[string]Command{
	"update": UpdateCommand, "refresh": RefreshCommand, "destroy": DestroyCommand,
	"Updating": UpdateCommand, "Refreshing": RefreshCommand, "Destroying": DestroyCommand,
}

func (t *textReader) readHeading(l line) bool {
	match := heading.FindStringSubmatch(l.text)
	if match == nil {
		return false
	}
	t.beginRun()
	t.run.hasHeading, t.run.command, t.run.stack = true, commands[match[1]+match[2]], match[3]
	t.run.isReal = match[2] != ""
	return true
}

// isSection reports whether a line is the title of a part that has no steps, or that has them a second time.
func isSection(l line) bool {
	switch l.whole {
	case "Diagnostics:", "Outputs:", "Changes:", "Policies:":
		return true
	}
	return l.text == "outputs:--"
}

// add puts a sighting in its run. A root after a summary begins a new run, unless it is of the details that `up` offers
// after its table. Any other step is an excerpt that someone has pasted below the summary.
func (t *textReader) add(s *sighting) {
	areDetails := s.block != nil && !t.run.hasBlocks && len(t.run.sightings) > 0
	if t.run.summary.hasCounts && s.isRoot() && !areDetails {
		t.beginRun()
	}
	t.run.sightings = append(t.run.sightings, s)
	t.run.hasBlocks = t.run.hasBlocks || s.block != nil
}

// rootName returns the name that the root of a URN's stack has.
func rootName(parts snapshot.URNParts) string { return parts.Project + "-" + parts.Stack }
