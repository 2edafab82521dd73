package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var formatUnderstated = Check{
	ID: checkid.FormatUnderstated, Severity: Warning,
	Summary: "the state's format version is too low for the fields that it holds",
	Meaning: "The file says that its format is 1 or 2, but it holds fields from a later format. " +
		"stack-doctor scans it as the later format, and writes the correct version into any file that it makes " +
		"from it.",
	Effect: "Pulumi trusts the version, so importing this file erases the newer fields, " +
		"such as `provider` and `retainOnDelete`.",
	Advice: "Do not import this file as it is. Correct the version with `stack-doctor fix --include-review`.",
	run:    reportUnderstatedFormat,
}

var valueFlattened = Check{
	ID: checkid.ValueFlattened, Severity: Error,
	Summary: "PowerShell turned an object or array into text",
	Meaning: "`ConvertTo-Json` replaces everything deeper than its `-Depth` with text such as " +
		"`@{a=; b=System.Object[]}`. stack-doctor refuses to read a file that is cut off in this way. " +
		"This check finds the values that remain after such a file was imported and partly updated. " +
		"It is a warning if the program may have passed such text itself.",
	Effect: "The provider gets text where it expects an object or array. It may fail, or replace the resource.",
	Advice: "Restore the resource from a state that was saved before the conversion.",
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
			Message: found[worst].Path.String() + " looks like an object or array that ConvertTo-Json turned into text",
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

var formatUnknown = Check{
	ID: checkid.FormatUnknown, Severity: Warning,
	Summary: "the state uses a format or feature that is newer than this stack-doctor",
	Meaning: "stack-doctor scanned the state as the newest format that it knows. " +
		"It keeps the newer parts, but does not check them.",
	Effect: "A Pulumi CLI that knows the format reads it as usual. An older one refuses it.",
	Advice: "Upgrade stack-doctor, and read the diff of any repair carefully.",
	run:    reportUnknownFormat,
}

var knownFeatures = []string{
	"refreshBeforeUpdate", "views", "hooks", "taint", "replaceWith",
	"snippets-prototype", "extensionParameterization", "byteString",
}

func reportUnknownFormat(p *pass) {
	for _, what := range p.unknownFeatures() {
		p.report(place{}, Finding{Message: what + " is not known to this version of stack-doctor"})
	}
}

// unknownFeatures names the format and the features of the state that this version does not know.
func (p *pass) unknownFeatures() []string {
	var unknown []string
	if p.Version > snapshot.LatestVersion {
		unknown = append(unknown, "format "+strconv.Itoa(p.Version))
	}
	for _, feature := range p.Features {
		if !slices.Contains(knownFeatures, feature) {
			unknown = append(unknown, "the feature "+strconv.Quote(feature))
		}
	}
	return unknown
}
