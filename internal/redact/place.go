package redact

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A role is what the format says a value is. The elements of an array have the role of the array.
type role uint8

const (
	properties role = iota // any value, of which nothing is known

	// Objects with fixed keys, which are in members.
	envelope
	checkpoint
	deployment
	manifest
	plugin
	secretsProvider
	secretsState
	operation
	entry
	timeouts
	frame
	metadata
	integrityError
	snippet
	descriptor
	run
	event
	step
	change
	special

	// Objects whose keys are data.
	settings     // a provider's inputs or outputs
	config       // by namespace and key
	dependencies // URNs by property
	extensions
	hooks
	counts  // by op
	changes // by path

	// The bridge's delta: a node, what it says of an object or map and of a list, and the nodes below those.
	delta
	deltaBody
	deltaListBody
	deltaMembers
	deltaElements

	// Texts and numbers.
	formatVersion
	count
	keyword // one of Pulumi's own words
	versionText
	magicText
	urnText
	referenceText
	typeText
	packageText
	nameText
	stackName
	keyText
	pathText
	opaqueText
	base64Text
	floatBits
	parameterText
	jsonText
	messageText
	ciphertext
	plaintext
	signature

	roleCount
)

// A place is where a value is.
type place struct {
	role role
	// userKeys is set where the keys of properties are the user's, as those of tags are.
	userKeys bool
	// secret is set within a secret's plaintext.
	secret bool
}

func (p place) as(r role) place { return place{r, p.userKeys, p.secret} }

func (p place) ofUser() place { return place{properties, true, p.secret} }

// fields returns a table of keys in small letters, from lists of keys by their role.
func fields(byRole map[role]string) map[string]role {
	table := map[string]role{}
	for r, keys := range byRole {
		for key := range strings.FieldsSeq(strings.ToLower(keys)) {
			table[key] = r
		}
	}
	return table
}

// members has the keys that Pulumi defines in each object, with the role of their values.
var members = map[role]map[string]role{
	envelope: fields(map[role]string{
		formatVersion: "version", keyword: "features", deployment: "deployment latest", checkpoint: "checkpoint",
		stackName: "stack", config: "config",
	}),
	checkpoint: fields(map[role]string{stackName: "stack", config: "config", deployment: "latest"}),
	deployment: fields(map[role]string{
		manifest: "manifest", secretsProvider: snapshot.KeySection, entry: "resources", metadata: "metadata",
		operation: "pending_operations", snippet: "snippets", extensions: "extensions",
	}),
	manifest: fields(map[role]string{
		properties: "time", magicText: "magic", versionText: "version", plugin: "plugins",
	}),
	plugin: fields(map[role]string{
		packageText: "name", keyword: "type", versionText: "version", base64Text: "value",
		opaqueText: "path pluginDownloadURL pluginChecksums", parameterText: "parameterization",
	}),
	secretsProvider: fields(map[role]string{keyword: "type", secretsState: "state"}),
	secretsState: fields(map[role]string{
		nameText: "owner project stack", ciphertext: "salt encryptedkey", opaqueText: "url insecure",
	}),
	operation: fields(map[role]string{keyword: "type", entry: "resource"}),
	entry: fields(map[role]string{
		urnText: "urn parent dependencies aliases deletedWith replaceWith viewOf", referenceText: "provider",
		typeText: "type", dependencies: "propertyDependencies", keyText: "additionalSecretOutputs",
		pathText: "ignoreChanges hideDiff hideDiffs replaceOnChanges", timeouts: "customTimeouts", frame: "stackTrace",
		opaqueText: "initErrors sourcePosition extensionRef", hooks: "resourceHooks",
		properties: "custom delete id inputs outputs defaults protect taint external pendingReplacement importID " +
			"retainOnDelete created modified replacementTrigger refreshBeforeUpdate snippetID",
	}),
	timeouts:       fields(map[role]string{properties: "create update delete read"}),
	frame:          fields(map[role]string{opaqueText: "sourcePosition"}),
	metadata:       fields(map[role]string{integrityError: "integrity_error"}),
	integrityError: fields(map[role]string{versionText: "version", opaqueText: "command error env_vars"}),
	snippet: fields(map[role]string{
		properties: "uuid", nameText: "name", typeText: "type", opaqueText: "code", descriptor: "descriptor",
		urnText: "references",
	}),
	descriptor: fields(map[role]string{
		packageText: "name", versionText: "version", opaqueText: "downloadURL", plugin: "parameterization",
	}),
	run: fields(map[role]string{
		config: "config", step: "steps", counts: "changeSummary", run: "events", count: "sequence",
		properties: "duration maybeCorrupt timestamp",
		event: "diagnostics diagnosticEvent preludeEvent summaryEvent resourcePreEvent resOutputsEvent " +
			"resOpFailedEvent cancelEvent stdoutEvent policyEvent progressEvent errorEvent",
	}),
	event: fields(map[role]string{
		urnText: "urn", messageText: "message", keyword: "severity result color", opaqueText: "prefix error",
		config: "config", counts: "resourceChanges", step: "metadata",
		properties: "planning isPreview maybeCorrupt durationSeconds status steps ephemeral streamID policyPacks",
	}),
	step: fields(map[role]string{
		keyword: "op", urnText: "urn", typeText: "type", referenceText: "provider", entry: "oldState newState old new",
		pathText: "diffReasons replaceReasons keys diffs", changes: "detailedDiff", properties: "logical",
	}),
	change: fields(map[role]string{keyword: "kind diffKind", properties: "inputDiff"}),
	special: fields(map[role]string{
		signature: signatureKey, ciphertext: "ciphertext", plaintext: "plaintext", opaqueText: "text",
		urnText: "urn", versionText: "packageVersion", base64Text: "value", properties: "hash path uri assets id",
	}),
}
