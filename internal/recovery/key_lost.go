package recovery

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/fate"
	"github.com/stack-doctor/stack-doctor/internal/text/lostsecrets"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The last resort: the steps that give secrets up.

// planNewKey drops every secret, and gives the stack a new key.
func (k keyPlanner) planNewKey() error {
	isInCloud := keyType(k.draft.state) == "service"
	if len(k.draft.state.Resources) > 0 {
		if err := k.planDrop(nil, k.secrets); err != nil {
			return err
		}
	}
	k.planConfig(isInCloud)
	k.planReturn(k.secrets)
	return nil
}

// planForeignSecrets drops the secrets of the resources that hold one under another key.
func (k keyPlanner) planForeignSecrets(unopened []fate.Secret) error {
	k.add(FindKey, "They may have been copied from another stack. If you know their values, set them with "+
		"`stack-doctor edit set`, or take the entries from an older state with `stack-doctor restore --overwrite`. "+
		"Then "+k.runAgain()+". The steps from here on are the last resort, and give up those resources' secrets.")
	var urns []string
	isAffected := map[snapshot.URN]bool{}
	for _, secret := range unopened {
		if urn := secret.Resource.URN; !isAffected[urn] && k.draft.state.First(urn) != nil {
			isAffected[urn], urns = true, append(urns, string(urn))
		}
	}
	if urns == nil { // only pending operations have them, and the import discards those
		k.add(PrepareState, "Save the state.", k.edit(suggest.Doctor("fix", "--no-repairs"), k.draft.state)...)
		return nil
	}
	isSpared := func(secret fate.Secret) bool { return !isAffected[secret.Resource.URN] }
	dropped := slices.DeleteFunc(slices.Clone(k.secrets), isSpared)
	if err := k.planDrop(urns, dropped); err != nil {
		return err
	}
	k.planReturn(dropped)
	return nil
}

// planDrop takes the secrets of some resources out of the draft, or with no URNs those of all.
func (k keyPlanner) planDrop(urns []string, dropped []fate.Secret) error {
	result, err := k.try(edit.DropSecrets(urns...).Apply)
	if err != nil {
		return err
	}
	command := suggest.Doctor("edit", "drop-secrets")
	for _, urn := range urns {
		command = command.With("--urn", urn)
	}
	step := Step{Kind: DropSecrets, Lists: lostsecrets.Groups(k.draft.state, dropped)}
	step.Message = "Take the secrets out of the state. " +
		"In case their key turns up, keep the file that this reads, and the backup that the import makes."
	if k.draft.records == nil {
		k.draft.records = k.draft.state.Pending
	}
	step.Commands = k.edit(command, result)
	k.Steps = append(k.Steps, step)
	k.draft.lookFor += "Nothing but the resources that are listed with the secrets should be replaced. "
	return nil
}

func (k keyPlanner) later(kind StepKind, message string, commands ...string) {
	k.afterImport = append(k.afterImport, Step{Kind: kind, Message: message, Commands: commands})
}

// planConfig has Pulumi make the new key, which it does once nothing is left that the old one has encrypted.
func (k keyPlanner) planConfig(isInCloud bool) {
	message := "Give the stack its new key, in the state and in its configuration file"
	secure := k.config.Secure
	switch {
	case k.config.Path == "":
		message += ", Pulumi." + k.place.Stack + ".yaml. That file was not found. " +
			"If it has secure values, first run this command in the project's directory to get the steps for them."
	case k.passphrase.fits(k.config.Salt) || secure == nil:
		message, secure = message+", "+k.config.Path+". Commit that file afterwards.", nil
	default:
		message += ", " + k.config.Path + ". Keep a copy of that file: its secure values have to be removed first."
	}
	var commands, setAgain []string
	for _, path := range secure {
		commands = append(commands, k.Stack.Line(removeSetting(path)))
		setAgain = append(setAgain, k.Stack.Line(suggest.Pulumi("config", "set", "--secret").With(setting(path)...)))
	}
	if isInCloud {
		commands = append(commands, k.Stack.Line(suggest.Pulumi("stack", "change-secrets-provider", "default")))
	} else {
		commands = append(commands, k.Stack.ChangePassphrase(k.passphrase.variable))
	}
	if !isInCloud && k.passphrase.variable == "" {
		message += " Before this step, set " + suggest.PassphraseVariable + " to the new passphrase, and export it."
	}
	k.later(NewKey, message, commands...)
	if setAgain != nil {
		k.later(SetSecrets, "Set each secret of the configuration again. Run these one at a time, "+
			"as Pulumi asks for each value. Then commit the file.", setAgain...)
	}
}

// removeSetting overwrites an element of a list, as removing one would move those after it.
func removeSetting(path property.Path) suggest.Command {
	if path[len(path)-1].IsIndex {
		return suggest.Pulumi("config", "set", "--plaintext").With(setting(path)...).With("unset")
	}
	return suggest.Pulumi("config", "rm").With(setting(path)...)
}

// setting returns the arguments by which `pulumi config` names a value.
func setting(path property.Path) []string {
	if len(path) == 1 {
		return []string{path[0].Key}
	}
	namespace := path[0].Key[:strings.IndexByte(path[0].Key, ':')+1]
	return []string{"--path", namespace + property.Keys(path[0].Key[len(namespace):]).Join(path[1:]).String()}
}

// planReturn adds the steps by which dropped secrets get their values again, ahead of the update.
func (k keyPlanner) planReturn(dropped []fate.Secret) {
	var set []string
	var providers, readable []snapshot.URN
	// A run of the program configures every provider, and would give one an empty value in place of a lost output.
	canRunProgram := !slices.ContainsFunc(k.draft.state.Resources, takesSettingFromResource)
	for _, secret := range dropped {
		switch r := secret.Resource; {
		case secret.MayBeRead():
			readable = append(readable, r.URN)
		case !r.IsProvider() || secret.Path[0].Key != "inputs":
		case secret.Fate == fate.Supplied && canRunProgram:
			providers = append(providers, r.URN)
		default:
			set = append(set, k.setProviderSetting(secret))
		}
	}
	if set != nil {
		k.later(SetSecrets, "Put each of these settings in a file, and give it to its provider. "+
			"It must lead to the same account, cluster or server as before.", set...)
	}
	// A refresh that runs the program forgets which outputs are to stay secret, so it must read no resource.
	if providers != nil {
		k.later(Refresh, "Have the program give the providers their credentials again.",
			k.Stack.Line(refreshOf(providers).With("--run-program")))
	}
	if readable != nil {
		k.later(Refresh, "Read back what the providers can. Do not add --run-program, which would store the values "+
			"in plain text. Do not accept a refresh that would delete a resource.", k.Stack.Line(refreshOf(readable)))
	}
}

func takesSettingFromResource(r *snapshot.Resource) bool {
	isOfInput := func(link snapshot.Link) bool { return link.Kind == snapshot.PropertyLink }
	return r.IsProvider() && slices.ContainsFunc(r.Links, isOfInput)
}

func refreshOf(urns []snapshot.URN) suggest.Command {
	args := []string{"refresh"}
	for _, urn := range slices.Compact(urns) {
		args = append(args, "--target", string(urn))
	}
	return suggest.Pulumi(args...)
}

func (k keyPlanner) setProviderSetting(secret fate.Secret) string {
	set := suggest.Doctor("edit", "set", "--urn", string(secret.Resource.URN), "--path", secret.Path.String())
	if twin := property.Keys("outputs").Join(secret.Path[1:]); secret.Resource.At(twin).Exists() {
		set = set.With("--path", twin.String())
	}
	return k.Stack.Line(set.With("--value-file", suggest.AnyFile, "--write"))
}
