package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// awsNativeFields takes the first that exists of: name; the type's name plus Name; the only input
// that is an ending of the type's name plus Name (policyName on ScalingPolicy).
func awsNativeFields(r resource, _ []resource) []catalog.Field {
	typeName := strings.ToLower(r.typeName())
	byStem := map[string]string{}
	for input, arg := range r.args {
		stem, ok := strings.CutSuffix(strings.ToLower(input), "name")
		if ok && arg.isString && strings.HasSuffix(typeName, stem) {
			byStem[stem] = input
		}
	}
	input := byStem[""]
	if input == "" {
		input = byStem[typeName]
	}
	if input == "" && len(byStem) == 1 {
		input = slices.Collect(maps.Values(byStem))[0]
	}
	if !r.args.defaultable(input) {
		return nil
	}
	return []catalog.Field{{Input: input, Shape: catalog.ResizedHex}}
}

// googleNativeFields relies on the remark that the provider adds to each type it cannot autoname.
func googleNativeFields(r resource, _ []resource) []catalog.Field {
	unsupported := strings.Contains(r.doc, "Auto-naming is currently not supported")
	if unsupported || strings.HasSuffix(r.typeName(), "IamPolicy") || !r.args.defaultable("name") {
		return nil
	}
	return []catalog.Field{{Input: "name"}}
}

// azureNativeFields finds the parameter that ends the resource's URL.
func azureNativeFields(r resource, all []resource) []catalog.Field {
	input := azureNameParameter(r)
	if input == "" {
		return nil
	}
	return []catalog.Field{{Input: input, Shape: azureShape(r, input, all)}}
}

// azureNameParameter returns the one URL parameter that the resource leaves optional. A singleton,
// whose URL ends in a fixed word, has none.
func azureNameParameter(r resource) string {
	optional := slices.DeleteFunc(urlParameters(r), func(p string) bool { return !r.args.defaultable(p) })
	if len(optional) != 1 {
		return ""
	}
	return optional[0]
}

// urlParameters returns, sorted, what the getter requires: it needs the whole URL and little else.
func urlParameters(r resource) []string {
	var required []string
	for name, arg := range r.getter {
		if !arg.optional {
			required = append(required, name)
		}
	}
	slices.Sort(required)
	return required
}

func azureShape(r resource, input string, all []resource) catalog.Shape {
	switch input {
	case "roleAssignmentName", "roleDefinitionId":
		return catalog.UUID
	case "endpointName", "customDomainName": // part of a host name, so random even on a child
		return catalog.Hex
	}
	if hasAzureParent(r, input, all) {
		return catalog.Plain
	}
	return catalog.Hex
}

// hasAzureParent reports whether the rest of the resource's URL is that of another type in its module.
// A parent in another module does not count: the provider then gives a random name, as in a resource group.
func hasAzureParent(r resource, input string, all []resource) bool {
	rest := slices.DeleteFunc(urlParameters(r), func(p string) bool { return p == input })
	module := r.module()
	first, _ := slices.BinarySearchFunc(all, module, func(other resource, module string) int {
		return strings.Compare(other.token, module)
	})
	for _, other := range all[first:] {
		if other.module() != module {
			break
		}
		if !slices.Equal(urlParameters(other), rest) {
			continue
		}
		if name := azureNameParameter(other); name != "" && name != "resourceGroupName" {
			return true
		}
	}
	return false
}
