package edit

import (
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var secretsProviderVerb = Verb{
	Name:    "secrets-provider",
	Summary: "correct the state's record of which key encrypts its secrets",
	Help: "It takes secrets_providers from an older state, or names this stack's key in a renamed organization of " +
		"Pulumi Cloud. It encrypts nothing anew. If that key does not open the secrets, the import fails and " +
		"changes nothing.",
	Example:    "--from older.json",
	WholeState: true,
	newAction:  func() action { return &secretsProvider{} },
}

// TakeSecretsProvider returns the operation that takes it from an older state.
func TakeSecretsProvider(older *snapshot.Snapshot) *Operation {
	return &Operation{Verb: &secretsProviderVerb, action: &secretsProvider{from: donor{state: older}}}
}

// FollowOrganization returns the operation that names the stack's key in an organization.
func FollowOrganization(name string) *Operation {
	return &Operation{Verb: &secretsProviderVerb, action: &secretsProvider{organization: single{name}}}
}

type secretsProvider struct {
	from         donor
	organization single
}

func (a *secretsProvider) options() []Option {
	return []Option{
		a.from.option("take it from the older state in `FILE`"),
		a.organization.option("organization", "the `NAME` that the stack's organization in Pulumi Cloud has now"),
	}
}

func (a *secretsProvider) validate() error {
	if a.from.file.given() == (a.organization.text() != "") {
		return errors.New("secrets-provider takes one of --from and --organization")
	}
	return nil
}

func (a *secretsProvider) apply(x *run) error {
	if a.from.state == nil {
		return a.followOrganization(x)
	}
	older := a.from.state.Section(snapshot.KeySection)
	if older.Get("type").Text() == "" {
		return errors.New("the older state has no secrets_providers either; try one from before that was lost")
	}
	if property.Equal(older, x.State.Section(snapshot.KeySection)) {
		return nil
	}
	x.Donor = a.from.state
	x.notef("The stack's configuration file has a record of its own of the key. " +
		"If that has changed too, take it back from version control.")
	return x.edit(snapshot.SetSection(snapshot.KeySection, older.Raw))
}

// followOrganization also takes the project and the stack from the URNs: a transfer can change all three.
func (a *secretsProvider) followOrganization(x *run) error {
	section := x.State.Section(snapshot.KeySection)
	if typ := section.Get("type").Text(); typ != "service" {
		return fmt.Errorf("--organization is for secrets that Pulumi Cloud encrypts, "+
			"and this state's secrets provider is %q", typ)
	}
	var edits []snapshot.Edit
	for _, name := range [][2]string{
		{"owner", a.organization.text()}, {"project", x.State.Project}, {"stack", x.State.Stack},
	} {
		key, now := name[0], name[1]
		if was := section.Get("state", key).Text(); was == "" || snapshot.NamesDiffer(was, now) {
			path := property.Keys(snapshot.KeySection, "state", key)
			edits = append(edits, snapshot.SetInDeployment(path, jsonscan.Quote(now)))
		}
	}
	return x.edit(edits...)
}
