import { startWall } from "./wall.js";

startWall();
