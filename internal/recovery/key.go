package recovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/fate"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/text/lostsecrets"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Secret is the place of one, and what would become of it without its key.
type Secret struct {
	URN, Path string
	Fate      fate.Fate
}

// A keyPlanner plans the steps for the key of the draft's secrets.
type keyPlanner struct {
	*planner
	secrets    []fate.Secret
	passphrase *passphrase
	config     pulumi.StackConfig
}

func keyType(s *snapshot.Snapshot) string { return s.Section(snapshot.KeySection).Get("type").Text() }

func saltOf(s *snapshot.Snapshot) string {
	return s.Section(snapshot.KeySection).Get("state", "salt").Text()
}

func (p *planner) planKey(ctx context.Context) (err error) {
	k := keyPlanner{planner: p, secrets: fate.OfAll(p.draft.state.All)}
	if k.passphrase, err = readPassphrase(); err != nil {
		return err
	}
	if k.config, err = p.Tool.StackConfig(p.Stack.Name); err != nil {
		return err
	}
	p.hasConfig = k.config.Path != ""
	switch typ := keyType(p.draft.state); {
	case p.KeyIsLost:
		k.reportSecrets("You have said that the key is lost.", k.secrets)
		return k.planNewKey()
	case typ == "" && len(k.secrets) > 0:
		k.reportSecrets("The state has lost its secrets_providers, which says how to decrypt its secrets.", k.secrets)
		return k.planMissingProvider()
	case typ == "passphrase", typ == "" && k.config.Salt != "":
		return k.checkPassphrase()
	case typ != "":
		return k.checkRemoteKey(ctx)
	}
	return nil
}

// reportSecrets adds an incident that lists some secrets.
func (k keyPlanner) reportSecrets(message string, secrets []fate.Secret) {
	masker := mask.New(k.draft.state)
	for _, secret := range secrets {
		if !secret.IsBookkeeping() {
			k.Secrets = append(k.Secrets, Secret{string(secret.Resource.URN), masker.Path(secret.Path), secret.Fate})
		}
	}
	if len(k.Secrets) == 0 {
		message += " The state has no secrets."
	} else {
		message += " That affects " + words.Count(len(k.Secrets), "secret") + " in the state:"
	}
	k.found(WrongKey, message, lostsecrets.Lines(masker, secrets)...)
}

func (k keyPlanner) ifLost() string {
	return "If the key is gone for good, `" + k.Stack.Recover() + " --lost-key` prints the last resort."
}

func (k keyPlanner) checkPassphrase() error {
	if k.passphrase.variable == "" {
		k.notef("Not checked: the passphrase, as %s is not set. %s", suggest.PassphraseVariable, k.ifLost())
		return nil
	}
	salt := saltOf(k.draft.state)
	fitsConfig := k.config.Salt == "" || k.passphrase.fits(k.config.Salt)
	unopened := k.passphrase.unopened(salt, k.secrets)
	subject := "The passphrase in " + k.passphrase.variable
	switch {
	case len(unopened) == 0 && fitsConfig && (k.config.Salt != "" || k.passphrase.fits(salt)):
		return nil
	case len(unopened) == 0 && k.passphrase.fits(salt):
		k.found(WrongKey, subject+" opens the state, but not the stack's configuration file.", k.config.Path)
		k.stop(FindKey, "That file has the encryptionsalt of another stack or another passphrase. "+
			"Take it back from version control, and "+k.runAgain()+". "+k.ifLost())
		return nil
	}
	if older, path := k.findOlderProvider(k.opensAll); older != nil {
		k.reportSecrets("The state's secrets_providers is not the one that its secrets were encrypted under.", unopened)
		return k.takeProvider(older, path)
	}
	if k.passphrase.fits(salt) {
		k.reportSecrets(subject+" is the stack's, but some secrets were encrypted with another key.", unopened)
		return k.planForeignSecrets(unopened)
	}
	k.reportSecrets(subject+" does not open the stack.", unopened)
	if k.draft.isResumed && len(k.secrets) == 0 { // they have been given up already
		k.planConfig(false)
		return nil
	}
	k.add(FindKey, "Look for the right passphrase first: in the password manager, in CI's secrets, with whoever "+
		"deployed last. Nothing is damaged. If you find it, set it and "+k.runAgain()+". "+
		"The steps from here on are the last resort, and give up every secret. "+
		"For them, set "+k.passphrase.variable+" to the passphrase that the stack is to have from now on.")
	return k.planNewKey()
}

func (k keyPlanner) opensAll(older *snapshot.Snapshot) bool {
	return len(k.secrets) > 0 && len(k.passphrase.unopened(saltOf(older), k.secrets)) == 0
}

// findOlderProvider returns the newest of the stack's last few copies whose secrets_providers passes a test.
func (k keyPlanner) findOlderProvider(test func(*snapshot.Snapshot) bool) (older *snapshot.Snapshot, path string) {
	const mostRead = 20
	copies := k.files.Copies()
	for _, c := range slices.Backward(copies[max(len(copies)-mostRead, 0):]) {
		if older, err := readState(c.Path); err == nil && keyType(older) != "" && test(older) {
			return older, c.Path
		}
	}
	return nil, ""
}

func (k keyPlanner) planMissingProvider() error {
	older, path := k.findOlderProvider(k.opensAll)
	if older == nil { // no key at hand can tell, so the import has to
		older, path = k.findOlderProvider(func(*snapshot.Snapshot) bool { return true })
	}
	if older != nil {
		return k.takeProvider(older, path)
	}
	take := suggest.Doctor("edit", "secrets-provider", "--from", suggest.OlderState, "--write")
	k.stop(SecretsProvider, "The secrets are still whole: do not remove them. Find an older state of this stack that "+
		"has secrets_providers, and take it from there. "+k.ifLost(), k.Stack.Line(take))
	return nil
}

func (k keyPlanner) takeProvider(older *snapshot.Snapshot, path string) error {
	result, err := k.try(edit.TakeSecretsProvider(older).Apply)
	if err != nil {
		return err
	}
	k.add(SecretsProvider, "The secrets are still whole. Take secrets_providers from an older state.",
		k.edit(suggest.Doctor("edit", "secrets-provider", "--from", path), result)...)
	return nil
}

// checkRemoteKey has Pulumi try a key that Pulumi Cloud or a key service keeps.
func (k keyPlanner) checkRemoteKey(ctx context.Context) error {
	hasSidecarStep := slices.ContainsFunc(k.Steps, func(step Step) bool { return step.Kind == DeleteSidecar })
	if k.Dir != "" || k.draft.needsImport || hasSidecarStep {
		k.notef("Not checked: the key, which only Pulumi can try, on a stack that it can load. %s", k.ifLost())
		return nil
	}
	failure := k.Tool.Load(ctx, k.Name)
	if failure == nil {
		return nil
	}
	if key, isInCloud := k.draft.state.CloudKey(); isInCloud {
		name, err := k.Tool.FullName(ctx, k.Name)
		if err != nil {
			return err
		}
		if organization, _, _ := strings.Cut(name, "/"); !strings.EqualFold(name, key.String()) {
			return k.followRename(key, organization, name)
		}
	}
	if !errors.Is(failure, pulumi.ErrKey) {
		return failure
	}
	k.reportSecrets("Pulumi cannot use the stack's key.", k.secrets)
	k.stop(FindKey, "Remove no secret. Check the network, and that the key exists and you may use it. "+
		"A key that was disabled or deleted can often be brought back for some days. Then "+
		k.runAgain()+". "+k.ifLost())
	k.Steps[len(k.Steps)-1].Lists = []words.List{{Heading: "Pulumi says:", Lines: reasonsOf(failure)}}
	return nil
}

func (k keyPlanner) followRename(key snapshot.CloudKey, organization, name string) error {
	k.reportSecrets(fmt.Sprintf("The state names the key of %s, which does not work, and this stack is %s. "+
		"It has been renamed or transferred.", key, name), k.secrets)
	result, err := k.try(edit.FollowOrganization(organization).Apply)
	if err != nil {
		return err
	}
	k.add(SecretsProvider, "Give the state the stack's present name. If the key has not moved with the stack, "+
		"the import fails and changes nothing. "+k.ifLost(),
		k.edit(suggest.Doctor("edit", "secrets-provider", "--organization", organization), result)...)
	return nil
}
