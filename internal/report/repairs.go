package report

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

const mostRepairs = 3

// jointRepairs describe all the fixes of a group at once, for the checks whose findings show what each fix is for.
var jointRepairs = map[string]string{
	checkid.AutonameMissing:  "copy each name from the outputs into the input shown above",
	checkid.AutonameStale:    "copy each name from the outputs into the input shown above",
	checkid.AutonameUnlisted: "add each input shown above to inputs.__defaults",
	checkid.DependencyCycle:  "drop each link that is named above",
	checkid.ParentMissing:    "put back a component entry for each missing parent",
}

// A repair is what the text shows of a fix.
type repair struct {
	description string
	safe        bool
}

func (r repair) String() string {
	if r.safe {
		return r.description + " (safe)"
	}
	return r.description + " (needs review)"
}

// repairs writes the fixes of a group: in one sentence if it can, and otherwise each on a line of its own.
func (p *Printer) repairs(g group) {
	repairs := distinctRepairs(g)
	differsInSafety := func(r repair) bool { return r.safe != repairs[0].safe }
	joint := jointRepairs[g[0].Check]
	if len(repairs) > 1 && joint != "" && !p.Verbose && !slices.ContainsFunc(repairs, differsInSafety) {
		repairs = []repair{{joint, repairs[0].safe}}
	}
	const indent = "           "
	label, shown := "  Repair:  ", p.limit(len(repairs), mostRepairs)
	for _, r := range repairs[:shown] {
		p.Paragraph(label, r.String())
		label = indent
	}
	p.more(indent, len(repairs)-shown)
}

func distinctRepairs(findings []doctor.Finding) []repair {
	var repairs []repair
	seen := map[repair]bool{}
	for _, f := range findings {
		if f.Fix == nil {
			continue
		}
		if r := (repair{f.Fix.Description, f.Fix.Safe}); !seen[r] {
			seen[r] = true
			repairs = append(repairs, r)
		}
	}
	return repairs
}
