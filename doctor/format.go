package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var formatUnderstated = Check{
	ID: checkid.FormatUnderstated, Severity: Warning,
	Summary: "the state's version is lower than its fields",
	Meaning: "The file says that it is of format 1 or 2, but holds fields that came later. It was scanned by what it " +
		"holds, and whatever stack-doctor writes from it has the true version.",
	Effect: "Pulumi goes by the version, so importing this file erases the later fields, " +
		"such as `provider` and `retainOnDelete`.",
	Advice: "Do not import it as it is. Correct the version with `stack-doctor fix --include-review`.",
	run:    reportUnderstatedFormat,
}

var valueFlattened = Check{
	ID: checkid.ValueFlattened, Severity: Error,
	Summary: "PowerShell turned an object or array into text",
	Meaning: "`ConvertTo-Json` writes text such as `@{a=; b=System.Object[]}` for all that lies below its `-Depth`. " +
		"A file that is cut off in this way is not read at all. This check finds what remains once one was imported " +
		"and partly updated. It is a warning where the program may have passed such a text itself.",
	Effect: "The provider gets a text where it expects a structure. It may fail, or replace the resource.",
	Advice: "Take the resource from a state that is older than the conversion.",
	run:    reportFlattenedValues,
}

func reportUnderstatedFormat(p *pass) {
	if u := p.Understated; u != nil {
		p.report(place{path: property.Keys("version"), offset: u.Stated.Offset}, Finding{
			Message: fmt.Sprintf("version is %s, but that format has no %s", u.Stated.Raw, u.Field),
			Fix:     newFix(review, fmt.Sprintf("set the version to %d", p.Version), snapshot.RestateVersion()),
		})
	}
}

func reportFlattenedValues(p *pass) {
	for _, r := range p.Resources {
		found := r.Find(jsonscan.Flat, nil)
		severities := make([]Severity, len(found))
		for i, place := range found {
			severities[i] = flatteningSeverity(place)
		}
		if len(found) == 0 || slices.Max(severities) < Warning {
			continue
		}
		worst := slices.Index(severities, slices.Max(severities))
		restore := restoreChoice(r.URN)
		restore.Args = append(restore.Args, "--overwrite")
		p.report(atValue(r, found[worst]), Finding{
			Severity: severities[worst], Choices: []Choice{restore},
			Message: found[worst].Path.String() + " is text of the kind that ConvertTo-Json leaves below its depth",
		})
	}
}

// flatteningSeverity is stricter than the loader, which also has the evidence of the whole file's depth.
func flatteningSeverity(found snapshot.Place) Severity {
	key := ""
	for _, step := range found.Path {
		if !step.IsIndex {
			key = step.Key
		}
	}
	switch text := found.Value.Text(); snapshot.FlatteningOf(key, text) {
	case snapshot.SurelyFlattened:
		return Error
	case snapshot.LikelyFlattened:
		if strings.Contains(text, "=System.Object[]") {
			return Warning
		}
	default:
	}
	return Note
}
