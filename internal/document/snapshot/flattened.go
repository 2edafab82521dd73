package snapshot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A Flattening says how sure it is that a string is what PowerShell's ConvertTo-Json left of an object or array
// that lay deeper than its -Depth.
type Flattening uint8

// The degrees of certainty. Programs hold PowerShell's own source, output and type names too.
const (
	NotFlattened      Flattening = iota
	PossiblyFlattened            // such as @{port=80}, which is also source
	LikelyFlattened              // such as @{name=web; ports=System.Object[]}
	SurelyFlattened              // it shows keys that only Pulumi writes
)

var (
	containerType = `System\.(Object\[\]|Collections\.[\w.]+(` + "`" + `\d\[[\w.,]+\])?|` +
		`Management\.Automation\.(OrderedHashtable|PSCustomObject|PSObject))`
	// An array is flattened to its elements with spaces between them.
	containerTypes = regexp.MustCompile(`^` + containerType + `( ` + containerType + `)*$`)
	flatMember     = regexp.MustCompile(`(?s)^[^\s='"$(){}]([^\n='"$(){}]*[^\s='"$(){}])?=(.*)$`)
	sourceValue    = regexp.MustCompile(`^([\s'"$]|@[({])`)
	literalValue   = regexp.MustCompile(`^(-?[\d.]+($|[;\s}])|[\[({])`)
)

// FlatteningOf judges a string by its text and by the key that it, or its array, is under.
func FlatteningOf(key, text string) Flattening {
	switch {
	case key == Defaults && !strings.HasPrefix(text, "["):
		return SurelyFlattened
	case key == "stdout" || key == "stderr":
		return NotFlattened
	case containerTypes.MatchString(text) && !namesAType(key):
		return LikelyFlattened
	case strings.HasPrefix(text, "@{") && strings.HasSuffix(text, "}"):
		return flatteningOfMembers(strings.Split(text[len("@{"):len(text)-1], "; "))
	}
	return NotFlattened
}

// namesAType covers the parameters and outputs of an Azure Automation runbook, and the like.
func namesAType(key string) bool {
	key = strings.ToLower(key)
	return strings.HasSuffix(key, "type") || strings.HasSuffix(key, "typename") || key == "outputtypes"
}

// flatteningOfMembers judges the key=value pairs between @{ and }. PowerShell prints values bare, so a quote or
// a variable shows that this is source.
func flatteningOfMembers(members []string) Flattening {
	if !flatMember.MatchString(members[0]) {
		return NotFlattened
	}
	verdict := PossiblyFlattened
	for _, member := range members {
		key, value, isMember := strings.Cut(member, "=")
		switch {
		case !isMember: // the rest of a value that has a semicolon
		case key == sig.Key || key == Defaults:
			return SurelyFlattened
		case sourceValue.MatchString(value):
			return NotFlattened
		case !literalValue.MatchString(value):
			verdict = LikelyFlattened
		}
	}
	return verdict
}

// mayBeFlattened reports whether the one pass met anything that is worth a second.
func (s *Snapshot) mayBeFlattened() bool {
	isFlat := func(mark jsonscan.Mark) bool { return mark.Kind == jsonscan.Flat }
	return len(s.Resources) == 0 || slices.ContainsFunc(s.All, func(r *Resource) bool {
		return len(r.Faults) > 0 || slices.ContainsFunc(r.Marks, isFlat)
	})
}

// A depthSurvey finds the flattened values that lie at the bottom of a document. ConvertTo-Json cuts everything
// at one depth, so a string that has a container beside or below it, anywhere, is not its work.
type depthSurvey struct {
	*jsonscan.Scanner
	text    string
	least   Flattening // that counts as flattened
	isState bool
	deepest int            // the depth of the deepest container so far; the document's is 0
	first   property.Value // the first flattened value in a container of that depth
}

// visit reads a value. key is the one that it or its array is under, and outer that of the object around it.
func (d *depthSurvey) visit(outer, key string, depth int) {
	opening := d.Peek()
	if (opening == '{' || opening == '[') && depth > d.deepest {
		d.deepest, d.first = depth, property.Value{}
	}
	if depth == 1 && holdsDeployment(key) {
		d.isState = true
	}
	switch opening {
	case '{':
		d.Object(func(member string) { d.visit(key, member, depth+1) })
	case '[':
		if key == Defaults { // it is whole, and its elements are strings by right
			key = ""
		}
		d.Array(func(int) { d.visit("", key, depth+1) })
	default:
		start, end := d.Value()
		isBottomString := opening == '"' && depth > d.deepest
		if isBottomString && d.Err() == nil && !d.first.Exists() {
			d.consider(outer, key, property.Span(d.text, start, end))
		}
	}
}

func holdsDeployment(key string) bool {
	return key == "deployment" || key == "checkpoint" || key == "latest"
}

// consider records a string at the bottom of the document, if it looks flattened enough.
func (d *depthSurvey) consider(outer, key string, value property.Value) {
	verdict := FlatteningOf(key, value.Text())
	if outer == "propertyDependencies" { // it holds only lists
		verdict = max(verdict, PossiblyFlattened)
	}
	if verdict >= d.least {
		d.first = value
	}
}

// checkFlattened refuses a state that ConvertTo-Json cut off, since what it cut is lost.
func checkFlattened(text string) error {
	scanner, err := jsonscan.Open(text)
	if err != nil {
		return nil //nolint:nilerr // it is no JSON, which the parser reports
	}
	d := &depthSurvey{Scanner: scanner, text: text, least: LikelyFlattened}
	if hasPowerShellLayout(text[scanner.Offset():]) {
		d.least = PossiblyFlattened
	}
	d.visit("", "", 0)
	if d.Err() != nil || !d.isState || !d.first.Exists() {
		return nil //nolint:nilerr // likewise
	}
	return fmt.Errorf("line %d: PowerShell's ConvertTo-Json has flattened this file: everything below depth %d "+
		"became text, and its content is lost. Do not import it. Go back to the original export, "+
		"and pass -Depth 100 if you convert it again", lineOf(text, d.first), d.deepest)
}

// PowerShell 7 indents by two spaces, and Windows PowerShell puts two after a colon. Pulumi does neither.
var powerShellLayout = regexp.MustCompile(`^\{\r?\n(  "|    "\w+":  )`)

func hasPowerShellLayout(document string) bool { return powerShellLayout.MatchString(document) }
