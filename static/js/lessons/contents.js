// The entry of the list of lessons.
import { startProgress } from "./progress.js";

startProgress();
