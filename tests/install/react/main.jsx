import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { Terrain } from "./terrain.jsx";

const announce = (stream) => (globalThis.stream = stream);

function App() {
  const [isShown, setShown] = useState(true);
  return (
    <>
      <button onClick={() => setShown(!isShown)}>Show or hide</button>
      {isShown && <Terrain onReady={announce} />}
    </>
  );
}

createRoot(document.querySelector("#root")).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
