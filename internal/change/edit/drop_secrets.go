package edit

import (
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/fate"
	"github.com/stack-doctor/stack-doctor/internal/text/lostsecrets"
)

var dropSecretsVerb = Verb{
	Name:    "drop-secrets",
	Summary: "remove the encrypted secrets, when their key is lost for good",
	Help: "This is the last resort; `stack-doctor recover` prints the steps around it. It says which values a " +
		"refresh brings back, which the program supplies, and which are generated anew. " +
		"The next update replaces the resources of those last ones. " +
		"Without a selector it removes all secrets, and the state's secrets provider with them.",
	Example:      "--all",
	AllByDefault: true,
	newAction:    func() action { return &dropSecrets{} },
}

// DropSecrets returns the operation for the resources with some URNs, or else for all.
func DropSecrets(urns ...string) *Operation {
	op := dropSecretsVerb.NewOperation()
	op.Selector.URNs = urns
	return op
}

type dropSecrets struct{}

func (*dropSecrets) options() []Option { return nil }

// lostSetting takes the place of a provider's secret. Without one, the provider would use whatever account or cluster
// the machine has, and a refresh there would drop its resources.
const lostSetting = "lost with the stack's key"

func (*dropSecrets) apply(x *run) error {
	entries := x.selected
	isWholeState := len(entries) == len(x.State.Resources)
	if isWholeState {
		entries = x.State.All
	}
	var edits []snapshot.Edit
	for _, r := range entries {
		edits = append(edits, x.dropSecretsOf(r)...)
	}
	// A key that is gone stops an import even if it has nothing to decrypt.
	if isWholeState && !holdsPlaintext(x.State) && x.State.Section(snapshot.KeySection).Exists() {
		edits = append(edits, snapshot.UnsetSection(snapshot.KeySection))
	}
	for _, group := range lostsecrets.Groups(x.State, fate.OfAll(entries)) {
		x.notef("%s", group)
	}
	return x.edit(edits...)
}

func holdsPlaintext(s *snapshot.Snapshot) bool {
	for _, secret := range s.Secrets() {
		if secret.Get("plaintext").Exists() {
			return true
		}
	}
	return false
}

func (x *run) dropSecretsOf(r *snapshot.Resource) []snapshot.Edit {
	var edits []snapshot.Edit
	var outputs []string // the keys of those that lose a secret
	secrets := fate.Of(r)
	for _, secret := range secrets {
		switch {
		case secret.IsBookkeeping():
			continue
		case r.IsProvider() && len(secret.Path) > 1:
			edits = append(edits, snapshot.SetText(r, secret.Path, lostSetting))
		default:
			edits = append(edits, snapshot.Unset(r, secret.Path))
		}
		if secret.Path[0].Key == "outputs" && len(secret.Path) > 1 {
			outputs = append(outputs, secret.Path[1].Key)
		}
	}
	if outputs != nil || slices.ContainsFunc(secrets, fate.Secret.IsBookkeeping) {
		edits = append(edits, snapshot.DropRawStateDelta(r)...)
	}
	if r.Custom {
		edits = append(edits, keepSecret(r, outputs)...)
	}
	if slices.ContainsFunc(secrets, func(s fate.Secret) bool { return s.Fate == fate.Generated }) {
		edits = append(edits, x.regenerate(r)...)
	}
	return edits
}

// keepSecret has Pulumi encrypt some outputs when a refresh brings them back. Nothing else is left to show that they
// were secrets.
func keepSecret(r *snapshot.Resource, outputs []string) []snapshot.Edit {
	listed := r.SecretOutputs.Texts()
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, outputs))))
	if len(outputs) == 0 || len(all) == len(listed) {
		return nil
	}
	for i, key := range all {
		all[i] = jsonscan.Quote(key)
	}
	return []snapshot.Edit{snapshot.Set(r, property.Keys("additionalSecretOutputs"), "["+strings.Join(all, ",")+"]")}
}

// firstWithTaint is the first CLI that keeps a taint.
var firstWithTaint = semver.Version{Major: 3, Minor: 192}

// regenerate has the next update make a resource anew. Otherwise it would hand an empty value to what uses it.
func (x *run) regenerate(r *snapshot.Resource) []snapshot.Edit {
	if r.Delete || r.Operation != "" {
		return nil
	}
	flag := "taint"
	writer, err := semver.ParseTolerant(x.State.Section("manifest").Get("version").Text())
	if err == nil && writer.LT(firstWithTaint) {
		flag = "delete"
	}
	return []snapshot.Edit{snapshot.Set(r, property.Keys(flag), "true")}
}
