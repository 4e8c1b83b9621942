package main

// dataFlag is embedded in each command that opens the store.
type dataFlag struct {
	Data string `env:"AGON_DATA" default:"agon.db" placeholder:"FILE|URL" help:"The data file, or a postgres:// URL (default: agon.db)."`
}
