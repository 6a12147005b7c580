/** Whether the pair of candidates that a connection settled on goes through a TURN server. */
export async function findRoute(connection: RTCPeerConnection): Promise<"direct" | "turn"> {
  if (connection.getConfiguration().iceTransportPolicy === "relay") return "turn";

  const stats = await connection.getStats();
  const reports = [...stats.values()];

  // Firefox marks the pair itself. The others name it in the transport's report.
  const named = reports.find((report) => report.selectedCandidatePairId)?.selectedCandidatePairId;
  const pair = stats.get(named) ?? reports.find((report) => report.selected);

  const ends = [pair?.localCandidateId, pair?.remoteCandidateId];
  return ends.some((id) => stats.get(id)?.candidateType === "relay") ? "turn" : "direct";
}
