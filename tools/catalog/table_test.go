package main

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

func TestMajorsAreMerged(t *testing.T) {
	v0 := files{}.add("p:m:OnlyInZero", "name?")
	v1 := files{}.add("p:m:OnlyInZero").add("p:m:Dropped", "name?").add("p:m:Gained").add("p:m:Gap", "name?").
		add("p:m:Lost", "name?").add("p:m:Prefix", "name?", "namePrefix?")
	v2 := files{}.add("p:m:Gained", "name?").add("p:m:Gap").add("p:m:Lost").add("p:m:Prefix", "name?")
	v3 := files{}.add("p:m:Gained", "name?").add("p:m:Gap", "name?").add("p:m:New", "name?")
	var sdks []sdk
	for major, f := range []files{v0, v1, v2, v3} {
		sdks = append(sdks, f.sdk(t, major, bridgedFields))
	}
	wantRows(t, sdks, nil,
		"p:m:Dropped|name|hex", "p:m:Gained|name|hex|||2", "p:m:Gap|name|hex|||3", "p:m:Lost|name|hex||||1",
		"p:m:New|name|hex", "p:m:OnlyInZero", "p:m:Prefix|name|hex|namePrefix")
}

func TestAPIVersionsKeepRowsOnlyIfTheyDiffer(t *testing.T) {
	f := files{}.
		addAzure("azure-native:m:App", "appName?").
		addAzure("azure-native:m/v2019:App", "appName").
		addAzure("azure-native:m/v2020:App", "name?").
		addAzure("azure-native:m/v2021:App", "appName?").
		addAzure("azure-native:m/v2020:NoDefault", "oldName?").
		addAzure("azure-native:m/v2021:NoDefault", "newName?")
	wantRows(t, []sdk{f.sdk(t, 1, azureNativeFields)}, nil,
		"azure-native:m/v2019:App", "azure-native:m/v2020:App|name|hex", "azure-native:m/v2020:NoDefault|oldName|hex",
		"azure-native:m:App|appName|hex", "azure-native:m:NoDefault|newName|hex")
}

func TestExceptions(t *testing.T) {
	common := func() files {
		return files{}.add("p:m:Bot", "name?", "title?").add("p:m:Grant", "name?").add("p:m:Job", "name?")
	}
	sdks := []sdk{
		common().add("p:m:Key", "keyName").sdk(t, 1, bridgedFields),
		common().add("p:m:Key", "keyName?", "keyNamePrefix?").sdk(t, 2, bridgedFields),
	}
	wantRows(t, sdks, []exception{
		{token: "p:m:Bot", input: "name", shape: catalog.Letters, from: true, disabledBy: "title"},
		{token: "p:m:Grant", input: "name", never: true},
		{token: "p:m:Job", input: "name", never: true, until: 1},
		{token: "p:m:Key", input: "keyName"},
	}, "p:m:Bot|name|letters|title|listing", "p:m:Grant", "p:m:Job|name|hex|||2",
		"p:m:Key|keyName|hex|keyNamePrefix||2")

	for _, e := range []exception{
		{token: "p:m:Missing", input: "name"},
		{token: "p:m:Bot", input: "missing"},
		{token: "p:m:Bot", input: "name", disabledBy: "missing"},
	} {
		if _, err := buildRows(sdks, []exception{e}); err == nil || !strings.Contains(err.Error(), e.token) {
			t.Errorf("stale exception %+v: error %v", e, err)
		}
	}
}
