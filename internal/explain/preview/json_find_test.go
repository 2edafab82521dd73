package preview

import (
	"strings"
	"testing"
)

const (
	prelude      = `{"sequence":0,"timestamp":1,"preludeEvent":{"config":{}}}`
	replaceEvent = `{"sequence":1,"timestamp":1,"resourcePreEvent":{"metadata":{"op":"replace","urn":"` + inDev +
		`a:b:C::x","new":{"inputs":{"note":"a | <br> &amp;` + "\u00a0" + `"}}}}}`
	summaryEvent = `{"sequence":2,"timestamp":1,"summaryEvent":{"resourceChanges":{"replace":1}}}`
	eventLines   = prelude + "\n" + replaceEvent + "\n" + summaryEvent + "\n"
	eventList    = "[\n" + prelude + ",\n" + replaceEvent + ",\n" + summaryEvent + "\n]"
	digestText   = "{\n    \"steps\": [\n        {\"op\": \"replace\", \"urn\": \"" + inDev + "a:b:C::x\",\n" +
		`         "newState": {"inputs":{"note":"a | <br> &amp;` + "\u00a0" + `"}}}` +
		"\n    ],\n    \"changeSummary\": {\"replace\": 1}\n}\n"
)

func TestJSONIsFoundAmongOtherOutput(t *testing.T) {
	const noise = "{\"level\":\"info\"}\n{\"cut\": \n[WARN] {braces}\nwarning: a new version is available\n"
	for name, text := range map[string]string{
		"a digest": digestText, "event lines": eventLines, "a list": eventList,
		"an object":       `{"continuationToken":null,"events":` + eventList + "}",
		"a deeper object": `{"data":{"update":{"events":` + eventList + "}}}",
		"pages": `{"events":[` + prelude + "," + replaceEvent + "]}\n" + `{"events":[` + summaryEvent +
			"]}",
		"events on one line": strings.ReplaceAll(eventLines, "\n", ""),
		"a preview and up":   eventLines + eventLines,
	} {
		for how, text := range map[string]string{
			"alone": text, "in noise": noise + text + "\n" + noise, "in a fence": "```json\n" + text + "\n```",
			"in a log": prefixed("2026-03-01T10:00:00.1234567Z \x1b[32m", noise+text),
		} {
			p := read(t, text, nil)
			same(t, name+" "+how, outline(p), "replace a:b:C::x")
			same(t, name+" "+how, p.Steps[0].New.Inputs.Get("note").Text(), "a | <br> &amp;\u00a0")
		}
	}
	for _, text := range []string{digestText, eventLines} {
		same(t, "behind an unknown prefix", outline(read(t, prefixed("infra:plan: ", text), nil)), "replace a:b:C::x")
	}
}

func TestEventsThatEndEarlyHaveNoSummary(t *testing.T) {
	for _, end := range []string{"", summaryEvent[:40]} {
		same(t, end, outline(read(t, prelude+"\n"+replaceEvent+"\n"+end, nil)), "replace a:b:C::x; no summary")
	}
}

func TestAReplacementWhoseCreationFailsIsRead(t *testing.T) {
	const failure = `{"summaryEvent":{"result":"failed"}}`
	p := read(t, strings.Replace(replaceEvent, "replace", "create-replacement", 1)+"\n"+failure, nil)
	same(t, "the run", outline(p), "replace a:b:C::x; failed")
	withoutResult := replaceEvent + "\n" + `{"sequence":2,"timestamp":1,"resOpFailedEvent":{}}` + "\n" + summaryEvent
	same(t, "an older CLI's", outline(read(t, withoutResult, nil)), "replace a:b:C::x; failed")
}

func TestErrorsSayWhatIsWrongAndQuoteNothing(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                        "the input is empty",
		"password: HUSH\nResources:": "neither the JSON nor the text",
		"error: HUSH":                "neither the JSON nor the text",
		`["HUSH"]`:                   "neither the JSON nor the text",
		`{"password":"HUSH"}`:        `the JSON has no "steps"`,
		`{"steps":[{"op":"HUSH","urn":"u"}],"changeSummary":{"delete":1}}`: "unknown op",
		`{"password":"HUSH`:        "it is truncated",
		`{"steps":[{"a":"HUSH"}]}`: "step 1 has no op or no urn",
		"log\n" + digestText[:60]:  "invalid JSON at line 4",
		`{"version":3,"deployment":{"resources":[{"id":"HUSH"}]}}`:       "this is a state, not a preview",
		prelude + "\n" + `{"sequence":1,"a":HUSH}` + "\n" + summaryEvent: "invalid JSON at line 2",
		prelude + "\nHUSH" + replaceEvent + "\n" + summaryEvent:          "their events are missing",
	} {
		_, err := Parse([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), howToGet) ||
			strings.Contains(err.Error(), "HUSH") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
