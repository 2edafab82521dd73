// Package doctor finds the faults in a Pulumi state. It only reads: package repair applies what it proposes.
//
// Each [Check] looks for one kind of fault. [Scan] runs them all and returns a [Finding] for each fault. A finding
// has a [Fix] if the state shows how to repair it, and otherwise advice and the choices that a person has.
package doctor

import (
	"slices"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/state"
)

// Severity is how much a finding matters. A greater one matters more.
type Severity int

// The severities.
const (
	Note    Severity = iota + 1 // for information
	Warning                     // a real risk
	Error                       // Pulumi refuses the state, or the next update does harm
)

// String returns "note", "warning" or "error".
func (s Severity) String() string {
	switch s {
	case Error:
		return "error"
	case Warning:
		return "warning"
	default:
		return "note"
	}
}

// A Finding is one fault at one place. None of its text holds a secret's value.
type Finding struct {
	Check    string // the ID of the check that found it
	Severity Severity
	URN      string // empty for a fault outside any resource
	Path     string // a property path within the resource, such as inputs.name
	Line     int    // in the decoded file
	Column   int    // only if the state is all on one line, as a backend writes it
	Message  string // what is wrong here

	Cause   string   // a headline that all findings with one cause share
	Effect  string   // what Pulumi will do about it
	Advice  string   // what to do, or to decide
	Choices []Choice // the options, where a person has to choose
	Fix     *Fix     // nil if there is no repair without a guess

	// steps are the commands that resolve the finding, where that takes Pulumi's own, or several in turn.
	// A report lists those of all findings with one cause together, in order.
	steps
}

type steps = suggest.Steps

// A Choice is one way to resolve a finding.
type Choice struct {
	Purpose string
	Args    []string // for stack-doctor, without the state to run on
}

// A Fix is a repair that package repair can apply.
type Fix struct {
	Description string
	Safe        bool // if not, a person should review it first
	patch
}

type patch = snapshot.Patch

// A Check looks for one kind of fault.
type Check struct {
	ID       string
	Severity Severity // the highest that it reports
	Summary  string   // one line
	Meaning  string   // what a finding means
	Effect   string   // what Pulumi will do
	Advice   string   // what to do
	// Refused is set if `pulumi stack import` refuses a state with such a finding.
	Refused bool

	run func(*pass)
}

// checks is the one list behind the scan, the help, the docs and the SARIF rules. Reports follow its order.
var checks = []Check{
	keyDuplicate, resourceMalformed, manifestMagic, urnDuplicate, parentMissing, providerMissing,
	dependencyMissing, dependencyCycle, resourceOrder, extensionMissing,
	secretNull, sharedID, idMissing, autonameMissing, autonameStale, autonameUnlisted,
	pendingOperation, pendingDelete, pendingReplacement, initErrors, unknownValue, urnMismatch,
	deltaMisfit, localPath, secretKeyForeign,
	secretPlaintext, secretExposed, providerCredentials, formatUnknown,
	formatUnderstated, valueFlattened,
	kubernetesRemovedAPI, kubernetesDefaultedSelector, kubernetesProviderUnpinned,
	providerUnused, providerVersions, providerUnversioned, stateLarge,
	checkpointUnreadable, stackMismatch, lockStale, lockHeld, ignoreUnused,
}

// Checks returns every check, including those that need more than a state and that only the command runs.
func Checks() []Check { return slices.Clone(checks) }

// Options add evidence that a state does not hold. The zero value is fine.
type Options struct {
	// Autonamed lists, by resource type, the inputs that a provider outside the catalog autonames.
	Autonamed map[string][]string
	// Regenerated lists, by URN, the inputs for which a preview is about to generate a new name.
	Regenerated map[string][]string
}

// concurrentFrom is the number of resources from which running the checks side by side pays.
const concurrentFrom = 2000

// Scan runs every check. The findings are in a fixed order: by severity, then check, then place.
func Scan(st *state.State, options Options) []Finding { return ScanFunc(st, options, nil) }

// ScanFunc is Scan for a state that may have more findings than are worth their memory. It returns only those for
// which keep, unless that is nil, returns true. keep sees each check's findings in order, and is called by several
// checks at once.
func ScanFunc(st *state.State, options Options, keep func(Finding) bool) []Finding {
	shared := newScan(snapshot.Of(st), options)
	passes := make([]pass, len(checks))
	var running sync.WaitGroup
	for i := range checks {
		p := &passes[i]
		*p = pass{scan: shared, check: &checks[i], keep: keep}
		switch {
		case p.check.run == nil:
		case len(shared.All) < concurrentFrom:
			p.check.run(p)
		default:
			running.Go(func() { p.check.run(p) })
		}
	}
	running.Wait()
	return findingsOf(passes)
}

// findingsOf gathers the findings of all checks, the most severe first.
func findingsOf(passes []pass) []Finding {
	count := 0
	for i := range passes {
		count += len(passes[i].findings)
	}
	findings := slices.Grow([]Finding(nil), count)
	for severity := Error; severity >= Note; severity-- {
		for i := range passes {
			for _, f := range passes[i].findings {
				if f.Severity == severity {
					findings = append(findings, *f)
				}
			}
		}
	}
	return findings
}
