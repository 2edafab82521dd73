package diagnose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// The errors with which the engine refuses an update.

const afterCancel = "An update that was killed may also have left objects that the state lacks: " +
	"`stack-doctor recover` prints the steps for those."

var stackLocked = &Error{
	Kind:  "stack-locked",
	Title: "Another update holds the stack",
	Samples: []string{
		"the stack is currently locked by 1 lock(s)",
		"[409] Conflict: Another update is currently in progress.",
	},
	Meaning: "another update holds the stack's lock. It is still running, or it was killed and left the lock behind",
	Cure: "Find out whether that update is still running, also in CI. If it is, wait: " +
		"without its lock two updates would write to the state at once. " +
		"Only when you are sure that it has ended, run `pulumi cancel`. " + afterCancel,
	NotRun:  "Pulumi Cloud's message.",
	verdict: explain.Uncertain,
	words:   wording{own: anyOf(`stack is currently locked`, `Another update is currently in progress`)},
	tailor:  tailorLocked,
}

var lockHolder = pattern.MustCompile(`created by (\S*)@(\S+) \(pid (\d{1,9})\) at (\d[\d:TZ+.-]+)`)

func tailorLocked(m *match) bool {
	locks := lockHolder.FindAllStringSubmatch(m.whole(), -1)
	if locks == nil {
		return true
	}
	var holders []string
	allEnded := m.HasEnded != nil && m.says("by "+strconv.Itoa(len(locks))+" lock")
	for _, lock := range locks {
		pid, _ := strconv.Atoi(lock[3])
		allEnded = allEnded && m.HasEnded(lock[2], pid)
		holders = append(holders, m.mask.Text("process "+lock[3]+" of "+lock[1]+"@"+lock[2]+" since "+lock[4]))
	}
	m.cause.Message = "the stack is locked by " + words.Some(holders, mostNames)
	if !allEnded {
		m.cause.Message += ". That update is still running, or it was killed and left the lock behind"
		return true
	}
	m.cause.Verdict = explain.Real
	m.cause.Message += ". That is this machine, and the process has ended"
	m.cause.Advice = "Remove the lock, unless somebody has done so and has started another update since. " +
		"Then get the steps for any objects that the killed update has left, and that the state lacks."
	m.prescribe(suggest.Pulumi("cancel"))
	return pointToRecover(m)
}

const avoidClearing = "Do not start with the refresh or the export and import that Pulumi advises: " +
	"once the record of a create is gone, the next update makes a second object."

var pendingOperation = &Error{
	Kind:  checkid.PendingOperation,
	Title: "An earlier update was interrupted",
	Samples: []string{
		"Attempting to deploy or update resources with 1 pending operations from previous deployment.",
		"the current deployment has 1 resource(s) with pending operations",
	},
	Meaning: "an update was interrupted, and Pulumi does not know whether an operation finished",
	Cure: "For each create, look for its object in the cloud, and adopt it with Pulumi's import if it exists. " +
		"Only then clear the records, with a refresh and --clear-pending-creates. " +
		"`stack-doctor recover` prints those steps complete. " + avoidClearing,
	NotRun:  "the second wording, which is that of older CLIs.",
	verdict: explain.Damage,
	words: wording{
		own: anyOf(`pending operations from previous deployment`, `resource\(s\) with pending operations`),
	},
	tailor: tailorPending,
}

var interrupted = pattern.MustCompile(`\* (urn:pulumi:.+?), interrupted while ([a-z]+)`)

func tailorPending(m *match) bool {
	m.cause.SharesWayOut = true
	if findings := m.findingsOf(checkid.PendingOperation); findings != nil {
		forEach(m, "", findings, func(f doctor.Finding) {
			m.setURN(snapshot.URN(f.URN))
			m.cause.Message, m.cause.Advice = f.Message, f.Advice
			if strings.HasPrefix(f.Message, "a create") {
				m.cause.Advice += " That is why you should not start with the refresh that Pulumi advises."
			}
			m.prescribe(suggest.StepsOf(&f)...)
		})
		return true
	}
	if m.State == nil {
		pointToRecover(m)
	} else {
		m.cause.Verdict = explain.Uncertain
		m.cause.Advice = "The state that explain has no longer records this, as after a refresh or an import. " +
			"If a create was pending, look for its object in the cloud: the state may lack it."
	}
	forEach(m, m.whole(), interrupted.FindAllStringSubmatch(m.whole(), -1), func(found []string) {
		m.setURN(snapshot.URN(found[1]))
		m.cause.Message = "an update was interrupted while " + found[2] +
			" the resource, and Pulumi does not know whether that finished"
	})
	return true
}

// protected is for a refusal without its run. Within one it is read as a step, and traced like any other.
var protected = &Error{
	Kind:  "protected",
	Title: "A protected resource would be replaced or deleted",
	Samples: []string{
		`unable to replace resource "` + sampleBucket + `" as it is currently marked for protection`,
		`resource "` + sampleBucket + `" cannot be deleted because it is protected`,
	},
	Meaning: "the update would replace or delete a protected resource, and Pulumi refuses",
	Cure: "Do not follow Pulumi's advice to remove the protection: it is what saves the object. " +
		"Find out why the resource would be replaced or deleted, and remove that cause.",
	verdict: explain.Uncertain,
	words: wording{own: anyOf(`currently marked for protection`, `^(?:error: )?because it is protected`,
		`resource "urn:pulumi:.*" cannot be deleted`, `unable to replace resource "urn:pulumi:`,
		`refusing to delete protected resource`)},
	tailor: tailorProtected,
}

func tailorProtected(m *match) bool {
	m.cause.Protected = true
	if m.says("unable to replace") && m.hasLostName()[m.cause.URN] {
		m.cause.Verdict = explain.Damage
		m.cause.Message = "the update would replace this protected resource, whose generated name is missing from " +
			"the state's inputs (" + checkid.AutonameMissing + ")"
		m.prescribe(suggest.Doctor("fix", "--write"))
	}
	m.prescribe(suggest.Doctor("explain"))
	return true
}

var importReplaced = &Error{
	Kind:    "import-replaced",
	Title:   "An imported resource would be replaced",
	Samples: []string{"previously-imported resources that still specify an ID may not be replaced"},
	Meaning: "the program differs from the object that it imported, in a way that forces a replacement",
	Cure: "Give the properties the values that the object has; the command shows them. " +
		"Do not follow Pulumi's advice to remove the import option first: " +
		"that lets the replacement happen, and it deletes the object that you imported.",
	verdict: explain.Real,
	words:   wording{own: anyOf(`previously-imported resources that still specify an ID may not be replaced`)},
	tailor:  tailorImportReplaced,
}

var changedKey = pattern.MustCompile(`(?m)^\s*(\w+): .* => `)

func tailorImportReplaced(m *match) bool {
	if imported := m.imported(); m.cause.URN == "" && len(imported) == 1 {
		m.setURN(imported[0].URN)
	}
	var keys []string
	for _, found := range changedKey.FindAllStringSubmatch(m.message.Text+"\n"+m.message.More, -1) {
		keys = append(keys, m.mask.PropertyPath(property.Keys(found[1])))
	}
	if keys != nil {
		m.cause.Message = "the program differs from the object that it imported in " + words.Some(keys, mostNames) +
			", and that forces a replacement"
	}
	m.prescribe(suggest.Doctor("explain"))
	return true
}

var ignorePathMissing = &Error{
	Kind:  "ignore-path-missing",
	Title: "A path in ignoreChanges has no parent",
	Samples: []string{"cannot ignore changes to the following properties because one or more elements of the path " +
		`are missing: "siteConfig.image"`},
	Meaning: "a path in ignoreChanges leads through a property that the state or the program does not have",
	Cure: "The state is not damaged. In ignoreChanges, list the path's parent in its place. " +
		"Or upgrade the Pulumi CLI: a newer one goes on without ignoring that path, so read its preview.",
	verdict: explain.Real,
	words:   wording{own: anyOf(`cannot ignore changes to the following properties`)},
	tailor:  tailorIgnorePath,
}

var ignoredPaths = pattern.MustCompile(`of the path are missing: ("(?:[^"\\]|\\.)*")`)

func tailorIgnorePath(m *match) bool {
	list, _ := strconv.Unquote(m.find(ignoredPaths))
	var paths, parents []string
	for text := range strings.SplitSeq(list, ", ") {
		if path, err := property.ParsePath(text); err == nil && len(path) > 1 {
			paths = append(paths, m.mask.PropertyPath(path))
			parents = append(parents, m.mask.PropertyPath(m.missingParent(path)))
		}
	}
	if paths != nil {
		m.cause.Message = "the option ignoreChanges has " + words.Some(paths, mostNames) +
			", which leads through a property that the state or the program does not have"
		m.cause.Advice = strings.Replace(m.cause.Advice, "the path's parent",
			words.Some(slices.Compact(parents), mostNames), 1)
	}
	return true
}

// missingParent returns the start of a path up to the first step that the stored inputs lack. If the state has the
// whole parent or is not known, it may be the program that lacks any part, so that is the first step.
func (m *match) missingParent(path property.Path) property.Path {
	entry := m.entry()
	for end := 1; entry != nil && end < len(path); end++ {
		if !entry.Inputs.At(path[:end]).IsSet() && !path[end-1].IsIndex {
			return path[:end]
		}
	}
	return path[:1]
}
