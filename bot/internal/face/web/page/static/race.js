// Plays the leaders' replays side by side.

import { Player } from "./replay.js";

new Player().load();
