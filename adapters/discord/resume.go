package discord

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
)

// redirect makes a closed session's next Open dial address, as Discord asks of
// a Resume. The caller then sets the session's Dialer.
//
// discordgo has no setting for this. It asks its HTTP client for the address
// once, and asks again only after a dial has failed. So the session gets a
// client that answers with address, and one dial that fails.
func redirect(session *discordgo.Session, address string) {
	session.Client = &http.Client{Transport: gatewayAddress(address)}
	session.Dialer = &websocket.Dialer{NetDialContext: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.ErrUnsupported
	}}
	_ = session.Open() // this Open fails without using the network
}

// A gatewayAddress answers discordgo's request for the gateway's URL.
type gatewayAddress string

func (address gatewayAddress) RoundTrip(*http.Request) (*http.Response, error) {
	body, err := json.Marshal(map[string]gatewayAddress{"url": address})
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body))}, nil
}
