package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// An Explanation is the causes of one preview.
type Explanation struct {
	Source string
	Causes []*explain.Cause
	// Target is the state that repairs are for.
	Target   suggest.Target
	HasState bool
}

var verdictTexts = map[explain.Verdict]string{
	explain.Real: "real", explain.Damage: "state damage", explain.Uncertain: "only uncertain in preview", explain.NoVerdict: "not traced",
}

var verdictStyles = map[explain.Verdict]Style{explain.Real: "1;31", explain.Damage: "1;33", explain.Uncertain: "1;36", explain.NoVerdict: Bold}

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

// commands returns the lines of each cause's way out. They work in the order of the causes.
func (e Explanation) commands() [][]string {
	ways := make([][]suggest.Command, len(e.Causes))
	for i, cause := range e.Causes {
		ways[i] = cause.Commands
	}
	return e.Target.Sequence(ways)
}

// distinctWays returns, for each of some causes, the first with the same way out, and the lines of those first ones.
func (e Explanation) distinctWays(causes []*explain.Cause) (first []int, lines [][]string) {
	first = make([]int, len(causes))
	ways, seen := make([][]suggest.Command, len(causes)), map[string]int{}
	for i, cause := range causes {
		key := cause.Advice
		for _, c := range cause.Commands {
			key += fmt.Sprint("\n", c, c.NeedsPreview)
		}
		if _, repeated := seen[key]; !repeated {
			seen[key], ways[i] = i, cause.Commands
		}
		first[i] = seen[key]
	}
	return first, e.Target.Sequence(ways)
}

func holdsData(holds bool) string {
	if holds {
		return " (holds data)"
	}
	return ""
}

func dataMark(cause *explain.Cause) string {
	return holdsData((cause.Action == preview.Replace || cause.Action == preview.Delete) && explain.HoldsData(cause.URN))
}

// Explain writes a tree for each cause.
func (p *Printer) Explain(e Explanation) {
	p.Linef(Bold, "%s: %s.", e.Source, e.tally())
	shown := p.limit(len(e.Causes), 100)
	first, commands := e.distinctWays(e.Causes[:shown])
	withCommands := 0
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
		if first[i] < i {
			p.Linef(Plain, "  Way out: as for %d.", first[i]+1)
			continue
		}
		p.Paragraph("  Way out: ", e.Target.Stack.Prose(cause.Advice))
		for _, command := range commands[i] {
			p.Line(Cyan, "           "+command)
		}
		if commands[i] != nil {
			withCommands++
		}
	}
	if withCommands > 1 && e.Target.File != "" {
		p.Blank()
		p.Line(Plain, "Run the commands in this order: each works on the result of the one before.")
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

func (p *Printer) tree(affected []explain.Affected) {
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
	Verdict    explain.Verdict `json:"verdict"`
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
	causes, commands := make([]jsonCause, len(e.Causes)), e.commands()
	for i, c := range e.Causes {
		causes[i] = jsonCause{
			Kind: c.Kind, URN: c.URN, Affected: []snapshot.URN{}, Verdict: c.Verdict, HoldsData: c.HoldsData, Message: c.Message,
			Properties: []jsonProperty{}, Alias: c.Alias, Advice: e.Target.Stack.Prose(c.Advice), Commands: orEmpty(commands[i]),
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
