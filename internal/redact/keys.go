package redact

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
)

// member returns the stand-in for a key of the object at a place, and the place of its value.
func (r *redactor) member(at place, key string) (string, place) {
	if table := members[at.role]; table != nil {
		return r.field(at, table, key)
	}
	switch at.role {
	case properties:
		return r.property(at, key)
	case settings:
		return r.setting(at, key)
	case config:
		return r.configKey(at, key)
	case dependencies:
		return r.standIn(at.as(keyText), key), at.as(urnText)
	case extensions:
		return r.standIn(at.as(opaqueText), key), at.as(plugin)
	case hooks:
		return r.standIn(at.as(keyword), key), at.as(opaqueText)
	case counts:
		return r.standIn(at.as(keyword), key), at.as(count)
	case changes:
		return r.standIn(at.as(pathText), key), at.as(change)
	case delta, deltaBody, deltaListBody, deltaMembers, deltaElements:
		return r.deltaMember(at, key)
	case opaqueText, urnText:
		return r.standIn(at.ofUser().as(keyText), key), at
	default: // an object where the format has a text
		return r.property(at.ofUser(), key)
	}
}

// field keeps a key of Pulumi's in any letter case, as Pulumi reads it so.
func (r *redactor) field(at place, table map[string]role, key string) (string, place) {
	role, known := table[key]
	if !known {
		role, known = table[strings.ToLower(key)]
	}
	if !known {
		return r.property(at.ofUser(), key)
	}
	return key, at.as(role)
}

func (r *redactor) property(at place, key string) (string, place) {
	below := at.as(properties)
	switch {
	case key == snapshot.Defaults:
		below.role = keyText
	case key == snapshot.RawStateDelta:
		below.role = delta
	case userMaps[key]:
		below.userKeys = true
	case key == autoname.Annotation, key == "__autonamed", key == "__createBeforeDelete":
		below.secret = false // the provider's own mark
	}
	return r.standIn(at.as(keyText), key), below
}

func (r *redactor) setting(at place, key string) (string, place) {
	standIn, below := r.property(at, key)
	switch key {
	case "version":
		below.role = versionText
	case snapshot.PluginSettings:
		below.role = plugin
	case "assumeRole", "assumeRoles", "allowedAccountIds":
		below.role = jsonText
	}
	return standIn, below
}

// configKey treats a provider's configuration as its settings, which explain compares it with.
func (r *redactor) configKey(at place, key string) (string, place) {
	namespace, name, _ := strings.Cut(key, ":")
	if name == "" || !isPublic(namespace) && !r.providers[namespace] {
		return r.property(at.ofUser(), key)
	}
	standIn, below := r.setting(at, name)
	return r.standIn(at.as(packageText), namespace) + ":" + standIn, below
}

// deltaMember follows the outputs that a delta describes, so that each key gets the stand-in that it has there.
func (r *redactor) deltaMember(at place, key string) (string, place) {
	const longestIndex = 6
	if at.role == deltaMembers {
		standIn, below := r.property(at, key)
		return standIn, below.as(delta)
	}
	if at.role == deltaElements && len(key) <= longestIndex && madeOf(key, digits) {
		return key, at.as(delta)
	}
	if role, known := deltaKeys[at.role][key]; known && role == properties {
		return key, at.ofUser()
	} else if known {
		return key, at.as(role)
	}
	return r.property(at.ofUser(), key)
}

var deltaKeys = map[role]map[string]role{
	delta: fields(map[role]string{deltaBody: "replace plu map obj asset num", deltaListBody: "arr"}),
	deltaBody: fields(map[role]string{
		delta: "i", deltaMembers: "ps el", keyText: "ignored", properties: "renamed raw kind",
	}),
	deltaListBody: {"el": deltaElements},
}

// key returns the stand-in for the key of a property.
func (r *redactor) key(key string, isUsers bool) string {
	switch {
	case definedKeys[key], !isUsers && propertyNames()[key]:
		r.keptKeys[key] = true
		return key
	case len(key) > longestName:
		return r.opaque(key)
	case isUsers:
		return r.words.replace(key)
	}
	// An input such as namePrefix turns off the generation of the name that it begins with.
	if stem, found := strings.CutSuffix(key, "Prefix"); found && stem != "" {
		return r.key(stem, false) + "Prefix"
	}
	for _, ending := range keyEndings {
		if stem, found := strings.CutSuffix(key, ending); found && stem != "" {
			return r.words.replace(stem) + ending
		}
	}
	return r.words.replace(key)
}

// path returns the path to the same property in the copy. What is no path stays none.
func (r *redactor) path(text string) string {
	path, err := property.ParsePath(text)
	if err != nil {
		return r.key(text, false)
	}
	var at place
	for i, step := range path {
		if !step.IsIndex {
			path[i].Key, at = r.property(at, step.Key)
		}
	}
	return path.String()
}
