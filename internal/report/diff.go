package report

import (
	"io"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A differ puts the parts of a diff into words, with their secrets masked.
type differ struct {
	*diff.Diff
	mask *mask.Masker
}

func newDiffer(d *diff.Diff, others ...*snapshot.Snapshot) differ {
	return differ{d, mask.New(append(others, d.Old, d.New)...)}
}

func (d differ) render(difference property.Difference, change diff.Change) jsonProperty {
	show := func(v property.Value) string { return d.mask.Value(difference.Path, v, change.Old, change.New) }
	return jsonProperty{d.mask.Path(difference.Path), show(difference.Old), show(difference.New)}
}

// label names an entry. One that is marked for deletion always has its ID, since its URN is not unique.
func (d differ) label(r *snapshot.Resource, withID bool) string {
	label := string(r.URN)
	if id := d.mask.ID(r); id != "" && (withID || r.Delete) {
		label += " (ID " + id + ")"
	}
	if r.Delete {
		label += " (marked for deletion)"
	}
	if r.Operation != "" {
		label += " (pending operation: " + r.Operation + ")"
	}
	return label
}

// propertyLines returns a line for each old value and each new one.
func (d differ) propertyLines(indent string, differences []property.Difference, change diff.Change) []styledLine {
	var lines []styledLine
	for _, difference := range differences {
		shown := d.render(difference, change)
		if difference.Element != nil {
			shown.Path = d.mask.Path(difference.Element)
		}
		if difference.Old.Exists() {
			lines = append(lines, styledLine{Red, indent + "- " + shown.Path + ": " + shown.Old})
		}
		if difference.New.Exists() {
			lines = append(lines, styledLine{Green, indent + "+ " + shown.Path + ": " + shown.New})
		}
	}
	return lines
}

func isRenamed(change diff.Change) bool { return change.Kind() == "renamed" }

// Diff writes every change as a few lines, with the secrets of both states, and of any others, masked.
func (p *Printer) Diff(changes *diff.Diff, others ...*snapshot.Snapshot) {
	d := newDiffer(changes, others...)
	p.lines(d.propertyLines("", d.Sections, diff.Change{}))
	for _, change := range d.Changes {
		p.change(d, change)
	}
	p.moves(d)
}

func (p *Printer) change(d differ, change diff.Change) {
	switch change.Kind() {
	case "added":
		p.Line(Green, "+ "+d.label(change.New, true))
		if change.New.Parent != "" {
			p.Line(Green, "    + parent: "+strconv.Quote(string(change.New.Parent)))
		}
	case "removed":
		p.Line(Red, "- "+d.label(change.Old, true))
	case "renamed":
		p.Line(Yellow, "~ "+d.label(change.Old, false))
		p.Line(Yellow, "    renamed to "+string(change.New.URN))
	default:
		p.Line(Yellow, "~ "+d.label(change.New, false))
	}
	p.lines(d.propertyLines("    ", change.Properties, change))
}

func (p *Printer) moves(d differ) {
	shown := p.limit(len(d.Moved), mostInGroup)
	for _, r := range d.Moved[:shown] {
		p.Line(Yellow, "> "+d.label(r, false)+" is reordered in the list, which changes nothing in the cloud")
	}
	p.more("> ", len(d.Moved)-shown)
}

// DiffSummary writes the count of the changes between two states, and what could not be compared.
func (p *Printer) DiffSummary(d *diff.Diff) {
	kinds := map[string]int{}
	for _, change := range d.Changes {
		kinds[change.Kind()]++
	}
	if d.Empty() {
		p.Line(Bold, "No differences.")
	} else {
		p.Blank()
		p.Linef(Bold, "%d added, %d removed, %d renamed, %d changed.",
			kinds["added"], kinds["removed"], kinds["renamed"], kinds["changed"])
	}
	if d.Opaque > 0 {
		p.Paragraph("", "The values of "+words.Count(d.Opaque, "encrypted secret")+" cannot be compared. "+
			"The ciphertexts differ, but every import gives the same value a new ciphertext.")
	}
}

// DiffJSON writes the changes for programs.
func DiffJSON(out io.Writer, changes *diff.Diff) error {
	type jsonChange struct {
		Kind       string         `json:"kind"`
		URN        snapshot.URN   `json:"urn"`
		OldURN     snapshot.URN   `json:"oldUrn,omitempty"`
		Properties []jsonProperty `json:"properties"`
	}
	d := newDiffer(changes)
	render := func(differences []property.Difference, change diff.Change) []jsonProperty {
		rendered := make([]jsonProperty, len(differences))
		for i, difference := range differences {
			rendered[i] = d.render(difference, change)
		}
		return rendered
	}
	list := []jsonChange{}
	if len(d.Sections) > 0 {
		list = append(list, jsonChange{Kind: "changed", Properties: render(d.Sections, diff.Change{})})
	}
	for _, change := range d.Changes {
		entry := jsonChange{Kind: change.Kind(), URN: change.Resource().URN}
		entry.Properties = render(change.Properties, change)
		if isRenamed(change) {
			entry.OldURN = change.Old.URN
		}
		list = append(list, entry)
	}
	return writeJSON(out, struct {
		SchemaVersion int          `json:"schemaVersion"`
		Changes       []jsonChange `json:"changes"`
		Uncompared    int          `json:"uncomparedSecrets"`
	}{schemaVersion, list, d.Opaque})
}
