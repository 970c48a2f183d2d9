package stateonly

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	petname "github.com/dustinkirkland/golang-petname"

	"tfrepair/internal/attr"
)

func petForms(planned attr.Value) map[string]Form {
	separator, prefix := planned.Get("separator").Text(), planned.Get("prefix").Text()
	if prefix != "" {
		prefix += separator
	}
	words := fmt.Sprintf(`[a-z]+(?:%s[a-z]+){%d}`, regexp.QuoteMeta(separator), number(planned, "length")-1)
	return map[string]Form{
		"id": {Pattern: regexp.QuoteMeta(prefix) + words, Prefix: prefix, Sample: prefix + separator},
	}
}

func derivePet(_ attr.Value, read Values) (Values, error) {
	_, id, err := read.first("id")
	return Values{"id": id}, err
}

// HasPetWords reports whether the id of a random_pet ends in an adjective and an animal from the provider's word
// lists. A name that a person chose rarely does.
func HasPetWords(pet attr.Value) bool {
	words := strings.Split(pet.Get("id").Text(), pet.Get("separator").Text())
	return number(pet, "length") > 1 && len(words) > 1 &&
		petAdjectives()[words[len(words)-2]] && petAnimals()[words[len(words)-1]]
}

var petAdjectives, petAnimals = wordList(petname.Adjective), wordList(petname.Name)

// wordList collects a list from the provider's library, which only gives out random words. A list has fewer
// than 500 words, so the chance that the draws miss one is below 1 in 10^30.
func wordList(draw func() string) func() map[string]bool {
	const draws = 40_000
	return sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for range draws {
			words[draw()] = true
		}
		return words
	})
}
