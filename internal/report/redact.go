package report

import (
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/redact"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// RedactedFiles are where a copy went. State is "-" for standard output; the others are "" if there is none.
type RedactedFiles struct{ State, Preview, Map string }

// Redacted says what a copy keeps, whether it still shows the faults, and where it is.
func (p *Printer) Redacted(c *redact.Copy, files RedactedFiles, keptNames bool) {
	p.Blank()
	p.Paragraph("", keptText(c.Kept, keptNames))
	if len(c.Kept.Trusted) > 0 {
		p.Paragraph("", "These types are taken for public by their package. Check that none is your own: "+
			strings.Join(c.Kept.Trusted, ", ")+".")
	}
	p.Paragraph("", "Everything else is a stand-in. What still shows: which texts are equal, the order of times, and "+
		"the length and punctuation of names, IDs and whole numbers.")
	p.Blank()
	if len(c.Differences) == 0 {
		p.Line(Green, "The copy scans as the original does, with "+words.Count(c.Findings, "finding")+".")
	} else {
		p.Line(Yellow, "The copy does not scan as the original does. These checks differ: "+
			strings.Join(c.Differences, ", ")+".")
	}
	if c.Messages > 0 {
		p.Paragraph("", "The preview has "+words.Count(c.Messages, "message")+". The copy keeps at most a fixed "+
			"phrase of Pulumi's from each, so explain may say less about them.")
	}
	if files.State != "-" {
		p.Line(Bold, "Wrote "+files.State+". It cannot be imported. Read it before you share it.")
	}
	if files.Preview != "" {
		p.Line(Bold, "Wrote "+files.Preview+".")
	}
	if files.Map != "" {
		p.Line(Yellow, "Wrote "+files.Map+", which holds the originals. Only its owner can read it. Do not share it.")
	}
}

func keptText(kept redact.Kept, keptNames bool) string {
	text := fmt.Sprintf("Kept: the structure, flags, booleans and versions; %s from the built-in list; and %s",
		words.Count(kept.PropertyNames, "property name"), words.Count(kept.Types, "public type"))
	if len(kept.Packages) > 0 {
		text += " (" + strings.Join(kept.Packages, ", ") + ")"
	}
	if keptNames {
		text += ". Also kept: the logical names, and their words wherever those occur"
	}
	return text + "."
}
