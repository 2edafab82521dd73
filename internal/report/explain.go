package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/preview"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/words"
)

// An Explanation is the causes of one preview.
type Explanation struct {
	Source string
	// File is the preview's file, if it has one.
	File   string
	Causes []*preview.Cause
	// Target is the state that repairs are for. It is zero if none was given.
	Target   Target
	HasState bool
}

var verdictTexts = map[preview.Verdict]string{
	preview.Real: "real", preview.Damage: "state damage", preview.Uncertain: "only uncertain in preview", preview.NoVerdict: "not traced",
}

var verdictStyles = map[preview.Verdict]Style{preview.Real: "1;31", preview.Damage: "1;33", preview.Uncertain: "1;36", preview.NoVerdict: Bold}

func (e Explanation) tally() string {
	actions := map[preview.Action]map[snapshot.URN]bool{preview.Replace: {}, preview.Delete: {}}
	for _, cause := range e.Causes {
		if set := actions[cause.Action]; set != nil {
			set[cause.URN] = true
		}
		for _, affected := range cause.Affected {
			actions[affected.Action][affected.URN] = true
		}
	}
	if len(e.Causes) == 0 {
		return "nothing is replaced or deleted"
	}
	return fmt.Sprintf("%d to replace and %d to delete, from %s", len(actions[preview.Replace]), len(actions[preview.Delete]), words.Count(len(e.Causes), "cause"))
}

// commands returns a cause's way out as command lines, with the export and import around those that edit a file.
func (e Explanation) commands(cause *preview.Cause) []string {
	var lines []string
	edited := false
	for _, command := range cause.Commands {
		if command.Program == "pulumi" {
			lines = append(lines, e.Target.Pulumi(command.Args...))
			continue
		}
		if !edited && e.Target.File == "" && e.Target.Stack == "" {
			lines = append(lines, snapshot.ExportCommand)
		}
		edited = true
		args := slices.Clone(command.Args)
		if file := e.File; command.NeedsPreview {
			if file == "" {
				file = "preview.json"
				lines = append(lines, e.Target.Pulumi("preview", "--json")+" > "+file)
			}
			args = append(args, "--preview", file)
		}
		// A preview is bound to differ while the program and the state only match in part.
		if e.Target.Stack != "" && args[0] == "fix" {
			args = append(args, "--verify")
		}
		lines = append(lines, e.Target.Command(args...))
	}
	switch {
	case !edited || e.Target.Stack != "":
		return lines
	case e.Target.NeedsOutput:
		return append(lines, ImportCommand("repaired.json"))
	case e.Target.File == "":
		return append(lines, ImportCommand(DefaultFile))
	}
	return append(lines, ImportCommand(e.Target.File))
}

// ImportCommand returns the command that imports a file.
func ImportCommand(file string, flags ...string) string {
	return words.Command(append([]string{"pulumi", "stack", "import", "--file", words.FileArgument(file)}, flags...)...)
}

func holdsData(holds bool) string {
	if holds {
		return " (holds data)"
	}
	return ""
}

func dataMark(cause *preview.Cause) string {
	return holdsData((cause.Action == preview.Replace || cause.Action == preview.Delete) && preview.HoldsData(cause.URN))
}

// Explain writes a tree for each cause.
func (p *Printer) Explain(e Explanation) {
	p.Linef(Bold, "%s: %s.", e.Source, e.tally())
	// Causes with one way out get it once, after the last of them.
	ways, last := make([]string, len(e.Causes)), map[string]int{}
	shown := p.limit(len(e.Causes), 100)
	for i, cause := range e.Causes[:shown] {
		ways[i] = cause.Advice + strings.Join(e.commands(cause), "\n")
		last[ways[i]] = i
	}
	for i, cause := range e.Causes[:shown] {
		p.Blank()
		p.Linef(verdictStyles[cause.Verdict], "%d. %s: %s", i+1, cause.Kind, verdictTexts[cause.Verdict])
		action := string(cause.Action) + " "
		if cause.Action == preview.Same {
			action = ""
		}
		p.Line(Plain, "  "+action+string(cause.URN)+dataMark(cause))
		p.tree(cause.Affected)
		p.Paragraph("  Why:     ", cause.Message+".")
		for _, change := range cause.Properties {
			p.Linef(Plain, "           %s: %s => %s", change.Path, change.Old, change.New)
		}
		if last[ways[i]] > i {
			p.Linef(Plain, "  Way out: as for %d.", last[ways[i]]+1)
			continue
		}
		p.Paragraph("  Way out: ", cause.Advice)
		for _, command := range e.commands(cause) {
			p.Line(Cyan, "           "+command)
		}
	}
	if shown < len(e.Causes) {
		p.Blank()
		p.Linef(Plain, "And %s; --verbose lists them.", words.Count(len(e.Causes)-shown, "more cause"))
	}
	if !e.HasState {
		p.Blank()
		p.Line(Plain, "A preview does not show deletions left from earlier updates. To include them, pass the state with --state.")
	}
}

// deepestIndent stops a long chain from taking quadratic space.
const deepestIndent = 12

func branch(depth int) string { return strings.Repeat("   ", min(depth, deepestIndent)-1) + "└─ " }

func (p *Printer) tree(affected []preview.Affected) {
	const most = 40
	shown, hidden := 0, 0
	for _, a := range affected {
		// Past the limit there is still room for what holds data.
		if shown >= p.limit(len(affected), most) && (!a.HoldsData || shown >= 2*most) {
			hidden++
			continue
		}
		shown++
		p.Linef(Plain, "  %s%s %s%s", branch(a.Depth), a.Action, a.URN, holdsData(a.HoldsData))
	}
	if hidden > 0 {
		p.Linef(Plain, "  and %d more; --verbose lists them.", hidden)
	}
}

type jsonCause struct {
	Kind       string          `json:"kind"`
	URN        snapshot.URN    `json:"urn"`
	Affected   []snapshot.URN  `json:"affected"`
	Verdict    preview.Verdict `json:"verdict"`
	HoldsData  bool            `json:"holdsData"`
	Message    string          `json:"message"`
	Properties []jsonProperty  `json:"properties"`
	Alias      snapshot.URN    `json:"alias,omitempty"`
	Advice     string          `json:"advice"`
	Commands   []string        `json:"commands"`
}

type jsonProperty struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// ExplainJSON writes the causes for programs.
func ExplainJSON(out io.Writer, e Explanation) error {
	causes := make([]jsonCause, len(e.Causes))
	for i, c := range e.Causes {
		causes[i] = jsonCause{
			Kind: c.Kind, URN: c.URN, Affected: []snapshot.URN{}, Verdict: c.Verdict, HoldsData: c.HoldsData, Message: c.Message,
			Properties: []jsonProperty{}, Alias: c.Alias, Advice: c.Advice, Commands: orEmpty(e.commands(c)),
		}
		for _, affected := range c.Affected {
			causes[i].Affected = append(causes[i].Affected, affected.URN)
		}
		for _, change := range c.Properties {
			causes[i].Properties = append(causes[i].Properties, jsonProperty(change))
		}
	}
	return writeJSON(out, struct {
		SchemaVersion int         `json:"schemaVersion"`
		Source        string      `json:"source"`
		Causes        []jsonCause `json:"causes"`
	}{schemaVersion, e.Source, causes})
}

// Verification writes how the previews before and after a change differ.
func (p *Printer) Verification(c preview.Comparison, hadFirst bool) {
	list := func(style Style, label string, steps []*preview.Step) {
		shown := p.limit(len(steps), mostInGroup)
		for _, step := range steps[:shown] {
			p.Linef(style, "  %s%s %s", label, step.Action, step.URN)
		}
		if shown < len(steps) {
			p.Linef(style, "  %sand %d more", label, len(steps)-shown)
		}
	}
	if !hadFirst {
		p.Linef(Bold, "The preview now replaces or deletes %s.", words.Count(len(c.Still), "resource"))
		list(Yellow, "", c.Still)
		return
	}
	p.Linef(Bold, "Replacements and deletions in the preview: %d before, %d after.", len(c.Gone)+len(c.Still), len(c.Still)+len(c.New))
	list(Green, "gone:  ", c.Gone)
	list(Yellow, "still: ", c.Still)
	list(Red, "new:   ", c.New)
}
