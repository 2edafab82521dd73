package suggest

import "slices"

// Lines returns commands for the target that work one after the other. See Sequence.
func (t Target) Lines(commands []Command) []string { return t.Sequence([][]Command{commands})[0] }

// Sequence returns the lines for several ways out, to be run in that order.
//
// Edits of a file build on each other, and the last of them is followed by the import. Once Pulumi has changed
// the stack the file is out of date, so the import comes before that, and later edits work on the live stack.
func (t Target) Sequence(ways [][]Command) [][]string {
	if way := commonWay(ways); len(ways) > 1 && way != nil {
		return repeat(t.Lines(way), ways)
	}
	s := t.run(ways)
	s.importEdits()
	return s.lines
}

// Choices is Sequence for a reader who may take only some of the ways. Where several edit a file, the import that
// they all need is returned apart, and not as the last line of the last of them.
func (t Target) Choices(ways [][]Command) (lines [][]string, lastImport string) {
	s := t.run(ways)
	if commonWay(ways) != nil || s.firstEdit == s.lastEdit || s.lastEdit < 0 {
		return t.Sequence(ways), ""
	}
	return s.lines, s.target.Stack.Import(s.target.File, s.target.Base)
}

func (t Target) run(ways [][]Command) *sequence {
	s := &sequence{target: t, lines: make([][]string, len(ways)), lastEdit: -1}
	for i, way := range ways {
		for _, c := range way {
			s.add(i, c)
		}
	}
	return s
}

// commonWay returns the commands that all ways have, leaving aside those that have none, or nil.
func commonWay(ways [][]Command) []Command {
	equal := func(a, b Command) bool { return a.NeedsPreview == b.NeedsPreview && a.String() == b.String() }
	var common []Command
	for _, way := range ways {
		if len(way) == 0 {
			continue
		}
		if common != nil && !slices.EqualFunc(common, way, equal) {
			return nil
		}
		common = way
	}
	return common
}

func repeat(lines []string, ways [][]Command) [][]string {
	all := make([][]string, len(ways))
	for i, way := range ways {
		if len(way) > 0 {
			all[i] = lines
		}
	}
	return all
}

type sequence struct {
	target Target // as the lines so far leave it
	lines  [][]string
	// The first and the last way that edited the file since it was imported. lastEdit is -1 if none did.
	firstEdit, lastEdit int
}

func (s *sequence) add(way int, c Command) {
	if c.changesStack() {
		s.importEdits()
		s.target.File = ""
	}
	t := s.target
	switch {
	case !c.NeedsPreview:
		t.Preview = ""
	case t.Preview == "":
		s.lines[way] = append(s.lines[way], t.savePreview())
		t.Preview = defaultPreview
	}
	t.PreviewLost = false
	// An edit is not verified: a preview is bound to differ while the program and the state only match in part.
	if t.File == "" && c.writes() && c.is(doctorProgram, "fix") {
		c = c.With("--verify")
	}
	s.lines[way] = append(s.lines[way], t.Line(c))
	if !c.writes() || t.File == "" || t.Redacted {
		return
	}
	if s.lastEdit < 0 {
		s.firstEdit = way
	}
	s.lastEdit = way
	if t.Output != "" {
		s.target.File, s.target.Output = t.Output, ""
	}
}

func (s *sequence) importEdits() {
	if s.lastEdit >= 0 {
		s.lines[s.lastEdit] = append(s.lines[s.lastEdit], s.target.Stack.Import(s.target.File, s.target.Base))
		s.lastEdit = -1
	}
}
