package main

import (
	"os"
	"testing"
)

func TestTheVocabularyIsCurrent(t *testing.T) {
	want, err := vocabulary(os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile("../vocabulary.txt"); string(got) != want {
		t.Error("vocabulary.txt is stale; run `make docs`")
	}
}
