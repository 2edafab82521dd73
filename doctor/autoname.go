package doctor

import (
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// These checks put the verdicts of package autoname into words.

const (
	newNameEffect = "The next `pulumi up` generates a new name and replaces the resource."
	refreshFails  = " A refresh does not help."

	askPreviewAdvice = "To find out, pass the output of `pulumi preview --json` with `--preview`."
)

var autonameMissing = Check{
	ID: checkid.AutonameMissing, Severity: Error,
	Summary: "a generated name is in the outputs but missing from the inputs",
	Meaning: "A provider generates a name once. After that, it looks for the name only in the resource's inputs, " +
		"and this resource's inputs no longer have it. This is an error if the evidence is strong. " +
		"It is a warning if the name does not look generated, which can happen with a naming pattern or an alias.",
	Effect: newNameEffect + " With most providers a refresh does not help. With aws-native and google-native it may.",
	Advice: "Copy the name back into the inputs with `stack-doctor fix`. " +
		"To confirm a doubtful case, pass the output of `pulumi preview --json` with `--preview`.",
	run: reportMissingNames,
}

var autonameUnlisted = Check{
	ID: checkid.AutonameUnlisted, Severity: Error,
	Summary: "a generated name is in the inputs but not listed in __defaults",
	Meaning: "A bridged provider (one built from a Terraform provider) lists the inputs that it filled in under " +
		"`__defaults`. A refresh or an import can drop a name from that list. " +
		"This is a warning if the provider may generate a new name, and a note if it is known to keep the old " +
		"one. It is an error only if a preview shows a new name.",
	Effect: "An old provider then generates a new name and replaces the resource. " +
		"For some fields, a new provider does so too.",
	Advice: "If the preview replaces the resource, add the name to the list with " +
		"`stack-doctor fix --include-review`. That is harmless if the program sets the name.",
	run: reportUnlistedNames,
}

var autonameStale = Check{
	ID: checkid.AutonameStale, Severity: Warning,
	Summary: "the inputs and the outputs hold different generated names",
	Meaning: "An update with `--target` or `ignoreChanges` saved a new generated name without renaming the " +
		"object. The name in the outputs is the real one.",
	Effect: "The next `pulumi up` uses the name in the inputs, and so may replace the resource.",
	Advice: "Check that the object in the cloud has the name shown in the outputs. " +
		"Then run `stack-doctor fix --include-review`.",
	run: reportStaleNames,
}

func reportMissingNames(p *pass) {
	reportEach(p, p.names(), func(p *pass, name *autoname.Name) {
		switch name.Verdict.Loss {
		case autoname.Missing:
			p.reportMissingName(name)
		case autoname.Unmarked:
			p.reportMissingMark(name)
		}
	})
}

// obstacleAdvice says why a missing name has no fix, and what to do instead.
var obstacleAdvice = map[autoname.Obstacle]string{
	autoname.MalformedInputs: "The resource's inputs are not an object, so the name cannot be copied into them. " +
		"Repair the inputs, then scan again.",
	autoname.SecretAnnotations: "The annotations are a secret, so they cannot be edited. Set this name in the program.",
	autoname.MalformedAnnotations: "The annotations are not an object, so they cannot be edited. " +
		"Set this name in the program.",
}

func (p *pass) reportMissingName(name *autoname.Name) {
	r, path := name.Resource, name.Path()
	certain := name.Verdict.Confidence == autoname.Certain
	f := Finding{
		Effect: lostNameEffect(name),
		Message: fmt.Sprintf("%s is missing, and the object is named %s %s%s",
			path, p.mask.Value(path, name.Output, r), evidenceNote(name), p.dependentsNote(r)),
	}
	if edits, mark := name.Restore(); edits != nil {
		f.Fix = newFix(certain, "copy the name from the outputs into "+path.String()+markNote(mark), edits...)
	}
	switch {
	case !certain:
		f.Severity = Warning
		f.Cause = "a name that may be generated is in the outputs but not in the inputs"
		f.Effect = "Unless the program sets this name, the next `pulumi up` generates a new one and replaces the " +
			"resource."
		f.Advice = "The state does not prove that this name was generated. " + askPreviewAdvice
	case f.Fix == nil:
		f.Advice = obstacleAdvice[name.Obstacle()]
	case r.Type == kube.HelmRelease:
		f.Effect = "Without the release's name, the provider fails or installs a new release." + refreshFails
	}
	p.report(place{resource: r, path: path}, f)
}

func lostNameEffect(name *autoname.Name) string {
	if name.RefreshMayRestore() {
		return newNameEffect + " With this provider a refresh may also repair that, from its own copy of the inputs."
	}
	return newNameEffect + refreshFails
}

func (p *pass) reportMissingMark(name *autoname.Name) {
	r, path := name.Resource, name.MarkPath()
	certain := name.Verdict.Confidence == autoname.Certain
	f := Finding{
		Cause:  "a Kubernetes object lacks the annotation that marks its name as generated",
		Effect: lostNameEffect(name),
		Message: fmt.Sprintf("%s is missing, so the provider does not reuse the name %s%s",
			path, evidenceNote(name), p.dependentsNote(r)),
		Fix: newFix(certain, "put the annotation back", name.Mark()),
	}
	if !autoname.IsKubernetesObject(r) {
		f.Cause = "a resource lacks the input that marks its name as generated"
		f.Advice = "Put the mark back with `stack-doctor fix`."
		f.Fix.Description = "set " + path.String()
	}
	switch name.Verdict.Confidence {
	case autoname.Certain:
	case autoname.Doubtful:
		f.Severity = Warning
		f.Advice = "The state does not prove that this name was generated. " + askPreviewAdvice
	case autoname.Harmless:
		f.Severity = Note
		f.Message = fmt.Sprintf("%s is missing, which a newer provider needs %s", path, evidenceNote(name))
		f.Effect = "None with this version of the provider. From 0.21.0 on, it generates a new name."
		f.Advice = "Before you upgrade the provider, add the mark with `stack-doctor fix --include-review`."
	}
	p.report(place{resource: r, path: path}, f)
}

func reportUnlistedNames(p *pass) {
	for _, name := range p.names() {
		if name.Verdict.Loss != autoname.Unlisted {
			continue
		}
		r, path, confidence := name.Resource, name.Path(), name.Verdict.Confidence
		f := Finding{
			Message: fmt.Sprintf("%s is %s, but __defaults does not list it %s",
				path, p.mask.Value(path, name.Input, r), evidenceNote(name)),
			Fix: newFix(confidence == autoname.Certain, "add "+name.Key()+" to inputs.__defaults", name.List()),
		}
		switch confidence {
		case autoname.Certain:
			f.Severity, f.Effect = Error, lostNameEffect(name)
		case autoname.Doubtful:
			f.Severity = Warning
		case autoname.Harmless:
			f.Severity, f.Effect = Note, "None: this version of the provider keeps the name anyway."
		}
		if f.Severity > Note {
			f.Message += p.dependentsNote(r)
		}
		p.report(place{resource: r, path: path}, f)
	}
}

func reportStaleNames(p *pass) {
	for _, name := range p.names() {
		if !name.Verdict.Stale {
			continue
		}
		r, path := name.Resource, name.Path()
		input, output := p.mask.Value(path, name.Input, r), p.mask.Value(path, name.Output, r)
		f := Finding{
			Message: fmt.Sprintf("%s is %s, but the object is named %s %s%s",
				path, input, output, evidenceNote(name), p.dependentsNote(r)),
		}
		// A readable output must not take the place of a secret.
		if name.Output.IsSecret() || !name.Input.IsSecret() {
			f.Fix = newFix(review, "copy the name from the outputs into "+path.String(), name.CopyOutput())
		}
		p.report(place{resource: r, path: path}, f)
	}
}

func evidenceNote(name *autoname.Name) string {
	return "(evidence: " + strings.Join(name.Sources(), ", ") + ")"
}

// markNote says what a repair sets beside the name, as the end of a sentence.
func markNote(mark string) string {
	switch mark {
	case "":
		return ""
	case autoname.Annotation:
		return ", and add the annotation " + mark
	}
	return ", and set " + mark
}
