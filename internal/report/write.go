package report

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// Error writes an error that does not end the command, under a heading.
func (p *Printer) Error(heading string, err error) {
	p.Line(Yellow, heading)
	for line := range strings.SplitSeq(err.Error(), "\n") {
		p.Line(Plain, "  "+line)
	}
}

// Verification writes how the previews before and after a change differ.
func (p *Printer) Verification(v *commit.Verification) {
	switch {
	case v.Broken != nil:
		p.Error("The preview ran before the change, and now it fails:", v.Broken)
	case !v.Compared:
		p.Linef(Bold, "The preview now replaces or deletes %s.", words.Count(len(v.Still), "resource"))
		p.previewSteps(Yellow, "", v.Still)
	default:
		p.Linef(Bold, "Replacements, deletions and changed creates in the preview: %d before, %d after.",
			len(v.Gone)+len(v.Still), len(v.Still)+len(v.New))
		p.previewSteps(Green, "gone:  ", v.Gone)
		p.previewSteps(Yellow, "still: ", v.Still)
		p.previewSteps(Red, "new:   ", v.New)
	}
}

func (p *Printer) previewSteps(style Style, label string, steps []commit.Step) {
	shown := p.limit(len(steps), mostInGroup)
	for _, step := range steps[:shown] {
		p.Linef(style, "  %s%s %s", label, step.Action, step.URN)
	}
	if shown < len(steps) {
		p.Linef(style, "  %sand %d more", label, len(steps)-shown)
	}
}

// LostEntries writes the objects that the next update would make a second time, and how to prevent that.
func (p *Printer) LostEntries(steps []commit.Step, stack suggest.Stack) {
	p.Blank()
	p.Line(Red, "Do not update the stack yet. The program still has these resources, but the state has lost them:")
	p.previewSteps(Red, "", steps)
	p.Line(Plain, "The change was kept. If the objects still exist, bring their entries back from an older state:")
	restore := suggest.Doctor("restore", "--from", suggest.OlderState)
	for _, step := range steps {
		restore = restore.With("--urn", string(step.URN))
	}
	p.Line(Cyan, "  "+stack.Line(restore))
}

// Losses warns of the lost resources that fixes do not bring back. It is written before the change is, and in a dry
// run too, so it is in the present tense.
func (p *Printer) Losses(losses fleet.Losses, target suggest.Target) {
	p.loss(losses.Unlinked, target,
		"this change drops the links to "+words.Count(losses.Unlinked.Count, "missing resource")+".",
		"If your program still has such a resource, restore it before the next update. "+
			"Otherwise that update creates it a second time, and may replace whatever takes an input from it.")
	p.loss(losses.Substituted, target,
		"this change adds only a placeholder for "+words.Count(losses.Substituted.Count, "missing parent")+".",
		"If such a parent is a custom resource in your program, and not a component, restore it before the next "+
			"update. Otherwise that update creates it a second time, and may replace its children.")
}

func (p *Printer) loss(loss fleet.Loss, target suggest.Target, heading, advice string) {
	if loss.Count == 0 {
		return
	}
	p.Blank()
	p.Line(Yellow, "Warning: "+heading)
	p.Paragraph("  To do:   ", advice)
	p.choices("  ", []doctor.Choice{loss.Restore}, target)
}

// ImportDifferences writes what an import would change in a stack.
func (p *Printer) ImportDifferences(d commit.Differences) {
	if d.Diff == nil {
		for _, r := range d.Lacking {
			p.Linef(Red, "- %s is in Pulumi's copy of the previous write, the checkpoint's .bak", r.URN)
		}
		p.Line(Bold, "What the checkpoint itself holds cannot be compared.")
		return
	}
	p.Diff(d.Diff)
	for _, r := range d.NewerSecrets {
		p.Linef(Yellow, "? %s was updated after the file was made, so its secrets may have changed", r.URN)
	}
	if d.Diff.Empty() && d.Any() {
		return
	}
	p.DiffSummary(d.Diff)
}
