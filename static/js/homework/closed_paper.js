// A paper that can only be read.
import { showTimes } from "./times.js";

showTimes();
